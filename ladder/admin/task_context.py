"""The template context of a task's page: all that a reviewer needs to see, for each kind of task."""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import Any

from django.db.models import F, Q, QuerySet

from ladder.admin.comparison import compare_postings
from ladder.admin.scans import size_chart
from ladder.admin.visitor_tasks import report_context, suggestion_context
from ladder.pipeline import moves
from ladder.reviews.evidence import (
    DuplicateEvidence,
    IncidentEvidence,
    ReportEvidence,
    SuggestionEvidence,
    UnreachableEvidence,
)
from ladder.reviews.models import ReviewTask
from ladder.reviews.outlook import outlook
from ladder.reviews.stakes import postings_of
from scans import backstop, held_checks, holds, quarantines, spot_check
from scans.evidence import absent_from, replacements
from scans.followup.asking import can_ask
from scans.models import Affected, Occurrence, Scan, Snapshot
from scans.models.body import DamagedBody
from scans.models.occurrence import last_sighting
from scans.replay import reading_of
from scans.stored_postings import open_postings
from sources.adapters.types import BrokenResponse, Page
from sources.facts.level import EARLY_CAREER
from sources.models import Source

Kind = ReviewTask.Kind
Context = dict[str, Any]
ROWS_SHOWN = 25
SCANS_SHOWN = 6
EMPLOYERS_SHOWN = 3
EXCERPT_BYTES = 700


def context_for(task: ReviewTask, to: str, groups: Sequence[str]) -> Context:
    """`to` is the address of a board to which a move is being previewed, or empty. `groups` are chosen for copies."""
    match task.read_evidence():
        case DuplicateEvidence(occurrences=occurrence_ids):
            return compare_postings(occurrence_ids, groups)
        case IncidentEvidence(incident=incident_id):
            affected = Affected.objects.filter(incident=incident_id).values("source")
            return boards_table(Source.objects.filter(pk__in=affected).order_by("healthy", "pk"))
        case SuggestionEvidence() as suggestion:
            return suggestion_context(suggestion)
        case ReportEvidence() as report:
            return report_context(task, report)
        case UnreachableEvidence(sources=source_ids) if task.source is None:
            return boards_table(Source.objects.filter(pk__any=source_ids).order_by("pk"))
    assert task.source  # Every other task is about one source.
    return source_context(task, task.source, to)


def source_context(task: ReviewTask, source: Source, to: str) -> Context:
    context: Context = {
        "board_url": source.adapter.careers_url(source.board),
        "size_chart": size_chart(source),
        "scans": source.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN],
    }
    # The source's present hold or quarantine belongs to its open task. A closed one shows only what it was about.
    if task.kind == Kind.SCAN_QUARANTINED:
        return context | (raw_response(last_unbelieved(task, source)) if task.closed_at else quarantine_context(source))
    at_stake = postings_of(task)
    context["postings"] = postings_table(at_stake)
    context["backstop_at"] = backstop_date(source, at_stake)
    if task.kind == Kind.SOURCE_UNREACHABLE:
        context |= last_failure(task, source)
    elif task.closed_at:
        context |= raw_response(last_unbelieved(task, source))
    else:
        context |= mass_expiry_context(source)
    if to:
        context |= move_preview(source, to)
    return context


def scans_for(task: ReviewTask, source: Source) -> QuerySet[Scan]:
    """The source's scans until the task closed, oldest first. An acceptance's own scan starts at that very moment."""
    scans = source.scans.order_by("started_at", "pk")
    return scans.filter(started_at__lt=task.closed_at) if task.closed_at else scans


def last_unbelieved(task: ReviewTask, source: Source) -> Scan | None:
    return scans_for(task, source).filter(state=Scan.State.QUARANTINED).last()


def last_failure(task: ReviewTask, source: Source) -> Context:
    """The request that went wrong, and where a reviewer can look for the employer's present board."""
    scan = scans_for(task, source).exclude(state__in=[Scan.State.COMMITTED, Scan.State.RUNNING]).last()
    request = Snapshot.objects.filter(scan=scan).select_related("body").order_by("pk").last()
    posting = postings_of(task).exclude(member__job__apply_to="").values_list("member__job__apply_to", flat=True)
    return {
        "failed_scan": scan,
        "failed_request": request,
        "posting_url": posting.order_by("pk").last(),
        **excerpt_of(request),
    }


def backstop_date(source: Source, postings: QuerySet[Occurrence]) -> datetime | None:
    """When the age backstop will expire the first of these postings."""
    active = postings.filter(status=Occurrence.Status.ACTIVE).annotate(seen=last_sighting())
    oldest = active.order_by("seen").values_list("seen", flat=True).first()
    return backstop.acts_at(source, oldest) if oldest else None


def table(rows: QuerySet[Any]) -> Context:
    shown = list(rows[:ROWS_SHOWN])
    total = rows.count()
    return {"rows": shown, "total": total, "more": total - len(shown)}


def boards_table(sources: QuerySet[Source]) -> Context:
    boards = table(sources.select_related("company"))
    boards["rows"] = [(source, source.adapter.careers_url(source.board)) for source in boards["rows"]]
    return {"boards": boards}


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
    return excerpt_of(pages.select_related("body").order_by("pk").first())


def excerpt_of(snapshot: Snapshot | None) -> Context:
    if snapshot is None or snapshot.body is None:
        return {}
    try:
        excerpt = snapshot.body.content[:EXCERPT_BYTES].decode(errors="replace")
    except DamagedBody as damage:
        excerpt = str(damage)
    return {"response": snapshot, "excerpt": excerpt}


def mass_expiry_context(source: Source) -> Context:
    hold = holds.current_hold(source)
    if hold is None:
        return {}
    checks = {check.pk: check for check in held_checks.checks_of(source)}
    shown = spot_check.sample(hold) | Occurrence.objects.filter(pk__any=checks.keys() & hold.held)
    return {
        "arrivals": postings_table(source.occurrences.still_open().filter(first_seen_at__gte=hold.opened_at)),
        "can_check": can_ask(source),
        "outlook": outlook(source, hold),
        "checks": [(row, checks.get(row.pk)) for row in postings_table(shown)["rows"]],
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
    name, pairs = moves.preview(source, to)
    if not pairs:
        return {}
    return {"move_to": name, "carried": postings_table(Occurrence.objects.filter(pk__any=[old for old, _ in pairs]))}
