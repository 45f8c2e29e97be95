"""The template context of a task's page: all that a reviewer needs to see, for each kind of task."""

from collections.abc import Container
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from ladder.admin.comparison import compare_postings
from ladder.admin.scans import size_chart
from ladder.pipeline import moves
from ladder.reviews.evidence import DuplicateEvidence, IncidentEvidence, UnreachableEvidence
from ladder.reviews.models import ReviewTask
from ladder.reviews.outlook import outlook
from ladder.reviews.stakes import postings_of
from scans import backstop, held_checks, holds, quarantines, spot_check
from scans.evidence import absent_from, replacements
from scans.followup.asking import can_ask
from scans.models import Affected, Occurrence, Scan, Snapshot
from scans.models.occurrence import last_sighting
from scans.replay import reading_of
from scans.stored_postings import open_postings
from sources.adapters.types import BrokenResponse, Page
from sources.errors import Refusal
from sources.facts.level import EARLY_CAREER
from sources.models import Source

Kind = ReviewTask.Kind
Context = dict[str, Any]
ROWS_SHOWN = 25
SCANS_SHOWN = 6
EMPLOYERS_SHOWN = 3
EXCERPT_BYTES = 700


def context_for(task: ReviewTask, to: str) -> Context:
    """`to` is the address of a board to which the reviewer wants to preview a move, or empty."""
    match task.read_evidence():
        case DuplicateEvidence(occurrences=occurrence_ids):
            return compare_postings(occurrence_ids)
        case IncidentEvidence(incident=incident_id):
            affected = Affected.objects.filter(incident=incident_id).values("source")
            return {"boards": table(Source.objects.filter(pk__in=affected).order_by("healthy", "pk"))}
        case UnreachableEvidence(sources=source_ids) if task.source is None:
            return {"boards": table(Source.objects.filter(pk__any=source_ids).order_by("pk"))}
    assert task.source  # Every other task is about one source.
    return source_context(task, task.source, to)


def source_context(task: ReviewTask, source: Source, to: str) -> Context:
    context: Context = {
        "size_chart": size_chart(source),
        "scans": source.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN],
    }
    if task.kind == Kind.SCAN_QUARANTINED:
        return context | quarantine_context(source)
    at_stake = postings_of(task)
    context["postings"] = postings_table(at_stake)
    context["backstop_at"] = backstop_date(source, at_stake)
    if task.kind == Kind.MASS_EXPIRY_SUSPECTED:
        context |= mass_expiry_context(source)
    if to:
        context |= move_preview(source, to)
    return context


def backstop_date(source: Source, postings: QuerySet[Occurrence]) -> datetime | None:
    """When the age backstop will expire the first of these postings."""
    active = postings.filter(status=Occurrence.Status.ACTIVE).annotate(seen=last_sighting())
    oldest = active.order_by("seen").values_list("seen", flat=True).first()
    return backstop.acts_at(source, oldest) if oldest else None


def table(rows: QuerySet[Any]) -> Context:
    shown = list(rows[:ROWS_SHOWN])
    total = rows.count()
    return {"rows": shown, "total": total, "more": total - len(shown)}


def postings_table(postings: QuerySet[Occurrence]) -> Context:
    """The postings with their jobs' details, early-career ones first."""
    rows = postings.filter(member__isnull=False).annotate(
        job_id=F("member__job"),
        title=F("member__job__title"),
        level=F("member__job__level"),
        facts=F("member__job__facts"),
        apply_to=F("member__job__apply_to"),
        seen=last_sighting(),
    )
    return table(rows.alias(early=Q(level__in=list(EARLY_CAREER))).order_by("-early", "pk"))


def raw_response(scan: Scan | None) -> Context:
    pages = Snapshot.objects.filter(scan=scan, purpose=Snapshot.Purpose.LIST).exclude(body=None)
    snapshot = pages.select_related("body").order_by("pk").first()
    if snapshot is None or snapshot.body is None:
        return {}
    return {"response": snapshot, "excerpt": snapshot.body.content[:EXCERPT_BYTES].decode(errors="replace")}


def mass_expiry_context(source: Source) -> Context:
    hold = holds.current_hold(source)
    if hold is None:
        return {}
    checks = {check.pk: check for check in held_checks.checks_of(source)}
    shown = spot_check.sample(hold) | Occurrence.objects.filter(pk__any=checks.keys() & hold.held)
    closing = Occurrence.objects.filter(pk__any=hold.held).values("member__job")
    elsewhere = Occurrence.objects.filter(member__job__in=closing, status="active").exclude(pk__any=hold.held)
    return {
        "arrivals": postings_table(source.occurrences.still_open().filter(first_seen_at__gte=hold.opened_at)),
        "can_check": can_ask(source),
        "outlook": outlook(source, hold),
        "checks": [(row, checks.get(row.pk)) for row in postings_table(shown)["rows"]],
        "staying": elsewhere.aggregate(jobs=Count("member__job", distinct=True))["jobs"],
        **raw_response(source.scans.filter(state=Scan.State.QUARANTINED).order_by("started_at").last()),
    }


def quarantine_context(source: Source) -> Context:
    current = quarantines.current_quarantine(source)
    if current is None:
        return {}
    try:
        reading = reading_of(current.scan)
    except BrokenResponse as error:
        return {"unreadable": str(error)}
    before = open_postings(source.pk)
    rotated = replacements(reading, before) if current.reason == "ids_rotated" else {}
    absent = {before[key].id for key in absent_from(reading, before) - rotated.keys()}
    familiar = {*before, *rotated.values()}
    arriving = [row for key, row in reading.listed.items() if key not in familiar]
    return {
        "quarantine": current,
        "pages": [page_summary(fetched.sha256, fetched.page, before) for fetched in reading.pages],
        "rotated": [(reading.listed[new].title, old, new) for old, new in list(rotated.items())[:ROWS_SHOWN]],
        "rotated_count": len(rotated),
        "arriving": arriving[:ROWS_SHOWN],
        "arriving_count": len(arriving),
        "postings": postings_table(Occurrence.objects.filter(pk__any=absent)),
        **raw_response(current.scan),
    }


def page_summary(sha256: str, page: Page, known_ids: Container[str]) -> Context:
    return {
        "sha256": sha256,
        "rows": len(page.rows),
        "unfamiliar": sum(row.id not in known_ids for row in page.rows),
        "described": sum(row.described for row in page.rows),
        "employers": sorted({row.employer for row in page.rows if row.employer})[:EMPLOYERS_SHOWN],
    }


def move_preview(source: Source, to: str) -> Context:
    try:
        name, pairs = moves.preview(source, to)
    except Refusal as refusal:
        return {"to": to, "move_problem": str(refusal)}
    if pairs is None:  # The new board has not been scanned.
        return {"to": to, "move_to": name, "carried": None}
    carried = Occurrence.objects.filter(pk__any=[old for old, _ in pairs])
    return {"to": to, "move_to": name, "carried": postings_table(carried)}
