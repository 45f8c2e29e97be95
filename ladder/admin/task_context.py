"""All that a decision needs, for each kind of task."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet

from ladder.admin.comparison import compare_postings
from ladder.admin.scans import size_chart
from ladder.pipeline import moves
from ladder.reviews.models import ReviewTask
from ladder.reviews.stakes import postings_of
from scans import backstop, holds, quarantines, spot_check
from scans.evidence import gather, replacements
from scans.models import Affected, Occurrence, Scan, Snapshot
from scans.models.occurrence import last_sighting
from scans.replay import reading_of
from scans.stored_postings import open_postings
from sources.adapters.types import BrokenResponse
from sources.errors import Refusal
from sources.facts.level import EARLY_CAREER
from sources.models import Source

Kind = ReviewTask.Kind
Context = dict[str, Any]
ROWS_SHOWN = 25
SCANS_SHOWN = 6
EXCERPT = 700


def evidence_for(task: ReviewTask, to: str) -> Context:
    if task.kind == Kind.DUPLICATE_SUSPECTED:
        return compare_postings(task.evidence["occurrences"])
    if task.kind == Kind.VENDOR_INCIDENT:
        members = Affected.objects.filter(incident=task.evidence["incident"])
        return {"boards": table(Source.objects.filter(pk__in=members.values("source")).order_by("healthy", "pk"))}
    if task.source is None:
        return {"boards": table(Source.objects.filter(pk__any=task.evidence["sources"]).order_by("pk"))}
    source = task.source
    context: Context = {
        "size_chart": size_chart(source),
        "scans": source.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN],
    }
    if task.kind == Kind.SCAN_QUARANTINED:
        return context | quarantine(source)
    at_stake = postings_of(task)
    oldest = (
        at_stake.filter(status="active")
        .annotate(seen=last_sighting())
        .order_by("seen")
        .values_list("seen", flat=True)
        .first()
    )
    context |= {"postings": postings(at_stake), "backstop_at": oldest and backstop.acts_at(source, oldest), "to": to}
    return context | (mass_expiry(source) if task.kind == Kind.MASS_EXPIRY_SUSPECTED else {}) | move_preview(source, to)


def table(rows: QuerySet[Any]) -> Context:
    shown, total = list(rows[:ROWS_SHOWN]), rows.count()
    return {"rows": shown, "total": total, "more": total - len(shown)}


def postings(found: QuerySet[Occurrence]) -> Context:
    """Early-career ones first."""
    job = {name: F(f"member__job__{name}") for name in ("title", "level", "facts", "apply_to")}
    rows = found.filter(member__isnull=False).annotate(job_id=F("member__job"), seen=last_sighting(), **job)
    return table(rows.alias(early=Q(level__in=list(EARLY_CAREER))).order_by("-early", "pk"))


def raw_response(scan: Scan | None) -> Context:
    pages = Snapshot.objects.filter(scan=scan, purpose=Snapshot.Purpose.LIST).exclude(body=None)
    snapshot = pages.select_related("body").order_by("pk").first()
    excerpt = snapshot.body.content[:EXCERPT].decode(errors="replace") if snapshot and snapshot.body else ""
    return {"response": snapshot, "excerpt": excerpt}


def mass_expiry(source: Source) -> Context:
    hold = holds.current_hold(source)
    if hold is None:
        return {}
    checked = {answer.occurrence_id: answer for answer in spot_check.answers(source, hold)}
    closing = Occurrence.objects.filter(pk__any=hold.held).values("member__job")
    elsewhere = Occurrence.objects.filter(member__job__in=closing, status="active").exclude(pk__any=hold.held)
    return {
        "arrivals": postings(source.occurrences.still_open().filter(first_seen_at__gte=hold.opened_at)),
        "can_check": spot_check.can_check(source),
        "checks": [(row, checked.get(row.pk)) for row in postings(spot_check.sample(hold))["rows"]],
        "staying": elsewhere.aggregate(jobs=Count("member__job", distinct=True))["jobs"],
        **raw_response(source.scans.filter(state=Scan.State.QUARANTINED).order_by("started_at").last()),
    }


def quarantine(source: Source) -> Context:
    current = quarantines.current_quarantine(source)
    if current is None:
        return {}
    try:
        reading = reading_of(current.scan)
    except BrokenResponse as error:
        return {"unreadable": str(error)}
    before = open_postings(source.pk)
    rotated = replacements(reading, before) if current.reason == "ids_rotated" else {}
    absent = gather(reading, before, source).absent - {before[key].id for key in rotated}
    familiar = {*before, *rotated.values()}
    arriving = [row for key, row in reading.listed.items() if key not in familiar]
    return {
        "quarantine": current,
        "pages": [
            {
                "sha256": fetched.sha256,
                "rows": len(fetched.page.rows),
                "unfamiliar": sum(row.id not in before for row in fetched.page.rows),
                "described": sum(row.described for row in fetched.page.rows),
                "employers": sorted({row.employer for row in fetched.page.rows} - {""})[:3],
            }
            for fetched in reading.pages
        ],
        "rotated": [(reading.listed[new].title, old, new) for old, new in list(rotated.items())[:ROWS_SHOWN]],
        "rotated_count": len(rotated),
        "arriving": arriving[:ROWS_SHOWN],
        "arriving_count": len(arriving),
        "postings": postings(Occurrence.objects.filter(pk__any=absent)),
        **raw_response(current.scan),
    }


def move_preview(source: Source, to: str) -> Context:
    try:
        name, pairs = moves.preview(source, to) if to else ("", None)
    except Refusal as refusal:
        return {"move_problem": str(refusal)}
    carried = None if pairs is None else postings(Occurrence.objects.filter(pk__any=[old for old, _ in pairs]))
    return {"move_to": name, "carried": carried}
