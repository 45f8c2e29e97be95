"""Setting what Ladder did beside the truth, and beside a scanner that closes whatever is missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from ladder.maintenance.integrity import verify
from ladder.reviews.models import ReviewTask
from ladder.simulator.faults import LIES
from scans.models import Body, Incident, Occurrence, Scan, Snapshot, Verification
from scans.verdict import STRIKE_GAP
from scripts.soaking.crashes.world import World
from scripts.soaking.mirror import Mirror
from sources.adapters.types import BrokenResponse
from sources.models import Source

APPLIED = ("committed", "quarantined")


def audit(world: World, mirror: Mirror) -> tuple[dict[str, object], dict[str, int]]:
    """Figures to report, and those among them that must be zero."""
    figures: Counter[str] = Counter()
    failures = Counter(dict.fromkeys(["live jobs closed by a broken scan", "removed jobs left open too long"], 0))
    for source in Source.objects.all():
        scans = list(source.scans.exclude(state="running").order_by("generation"))
        figures["scans"] += len(scans)
        figures["faulty scans"] += sum(bool(world.at(source.name, scan.started_at).fault) for scan in scans)
        check_closures(world, source, scans, figures, failures)
        check_removals(world, source, scans, figures, failures)
        close_whatever_is_missing(world, source, scans, figures)
        stored = set(source.occurrences.filter(status="active").values_list("external_id", flat=True))
        live = world.history[source.name][-1].live
        failures["live jobs not listed at the end"] += len(live - stored)
        failures["removed jobs open at the end, with no task"] += 0 if source.tasks.open() else len(stored - live)
    failures["doubled events"], failures["lost events"] = mirror.doubled, mirror.lost()
    failures["breaches found by verify"] = sum(check.breaches for check in verify())
    failures["internal errors"] = Scan.objects.filter(reason="internal_error").count()
    report = {
        **figures,
        "scans by state": dict(Counter(Scan.objects.values_list("state", flat=True))),
        "incidents": Incident.objects.count(),
        "events read": mirror.entries,
    }
    return report, dict(failures)


def check_closures(world: World, source: Source, scans: list[Scan], figures: Counter, failures: Counter) -> None:
    records = Verification.objects.filter(occurrence__source=source).exclude(reason="reopened")
    for record in records.select_related("occurrence", "scan"):
        figures["closures"] += 1
        key, when = record.occurrence.external_id, record.scan.started_at if record.scan else record.at
        if key in world.at(source.name, when).live:
            counted = [scan for scan in scans if scan.state == "committed" and scan.started_at <= when][-3:]
            moments = [world.at(source.name, scan.started_at) for scan in counted]
            # A well-formed answer that leaves out a posting looks, to any reader, like its removal.
            if record.scan and all(moment.fault in LIES or key not in moment.live for moment in moments):
                figures["live jobs closed by well-formed lies"] += 1
            else:
                failures["live jobs closed by a broken scan"] += 1


def check_removals(world: World, source: Source, scans: list[Scan], figures: Counter, failures: Counter) -> None:
    """At the third good scan without it, a posting must be closed or under an open task."""
    records = defaultdict(list)
    for record in Verification.objects.filter(occurrence__source=source).order_by("pk"):
        records[record.occurrence_id].append(record)
    good = [one for one in scans if one.state in APPLIED and not world.at(source.name, one.started_at).fault]
    asked = list(ReviewTask.objects.filter(source=source, kind="mass_expiry_suspected"))
    for posting in Occurrence.objects.filter(source=source):
        for missed in three_misses(world, source, posting, good):
            figures["removals followed"] += 1
            latest = [record for record in records[posting.pk] if record.at <= missed[-1].finished_at][-1:]
            if latest and latest[0].reason != "reopened":
                figures["removals closed within three good scans"] += 1
            elif was_under_a_task(missed, scans, asked):
                figures["removals under an open task within three good scans"] += 1
            else:
                failures["removed jobs left open too long"] += 1


def three_misses(world: World, source: Source, posting: Occurrence, good: list[Scan]) -> Iterator[list[Scan]]:
    """For each time that the posting was removed, the first three good scans that could strike it."""
    missed: list[Scan] = []
    for scan in (scan for scan in good if scan.finished_at >= posting.first_seen_at):
        if posting.external_id in world.at(source.name, scan.started_at).live:
            missed = []
        elif may_strike(scan, missed):
            missed = [*missed, scan]
            if len(missed) == 3:
                yield missed


def may_strike(scan: Scan, missed: list[Scan]) -> bool:
    """The retry after a crash is a scheduled scan, and comes too soon."""
    return not (missed and scan.is_scheduled and scan.started_at - missed[-1].started_at < STRIKE_GAP)


def was_under_a_task(missed: list[Scan], scans: list[Scan], asked: list[ReviewTask]) -> bool:
    """A hold kept one of these scans from striking, or an incident held or withdrew what they counted."""
    first, last = missed[0].started_at, missed[-1].finished_at
    between = [scan for scan in scans if first <= scan.started_at <= last]
    held = any(task.opened_at <= last and (task.closed_at or last) >= first for task in asked)
    in_incident = any(scan.reason == "vendor_incident" or "withdrawn" in scan.message for scan in between)
    return in_incident or (held and any(scan.state == "quarantined" for scan in missed))


def close_whatever_is_missing(world: World, source: Source, scans: list[Scan], figures: Counter) -> None:
    """The same answers, read by a scanner that skips a board only when its first page is not a 200."""
    pages = defaultdict(list)
    for snapshot in Snapshot.objects.filter(scan__source=source, purpose="list").order_by("pk"):
        pages[snapshot.scan_id].append(snapshot)
    ids: dict[str | None, set[str]] = defaultdict(set)
    for body in Body.objects.filter(pk__any={one.body_id for found in pages.values() for one in found} - {None}):
        with suppress(BrokenResponse):
            ids[body.pk] = {row.id for row in source.adapter.read_page(source.board, body.content).rows}
    listed: set[str] = set()
    for scan in scans:
        answered = [one for one in pages[scan.pk] if one.status == 200 or (one.status == 304 and one.body_id)]
        if answered and scan.state != "stale":
            seen = set().union(*(ids[one.body_id] for one in answered))
            figures["naive: closures"] += len(listed - seen)
            figures["naive: live jobs closed"] += len((listed - seen) & world.at(source.name, scan.started_at).live)
            listed = seen
