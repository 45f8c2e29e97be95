"""What stands in a source's way: a hold on its absences, or a quarantine of its scans. The caller holds the locks."""

from datetime import datetime

from scans.models import Hold, Occurrence, Quarantine, Scan
from scans.verdict import Held
from sources.models import Source


def standing_hold(source: Source) -> Hold | None:
    return Hold.objects.filter(source=source, ended_at=None).first()


def standing_quarantine(source: Source) -> Quarantine | None:
    return Quarantine.objects.filter(source=source, ended_at=None).first()


def held_by(hold: Hold) -> Held:
    return Held(frozenset(hold.held), frozenset(hold.returned), frozenset(hold.joined))


def place(source: Source, hold: Hold | None, held: Held, now: datetime) -> Hold:
    """Open a hold, or bring the standing one up to date."""
    if hold is None:
        hold = Hold(source=source, held=[], opened_at=now)
    if held != held_by(hold):
        # A reviewer who kept these postings is asked again only about others.
        hold.asking |= not held.missing <= {*hold.held, *hold.returned}
        hold.held, hold.returned, hold.joined = sorted(held.missing), sorted(held.returned), sorted(held.joined)
        hold.changed_at = now
        hold.save()
        flag(source)
    return hold


def quarantine(source: Source, scan: Scan, now: datetime) -> None:
    """Open a quarantine, or point the standing one at this newer scan. A rejected reason does not ask again."""
    standing = standing_quarantine(source) or Quarantine(source=source, opened_at=now)
    standing.asking |= standing.reason != scan.reason
    standing.scan, standing.reason = scan, scan.reason
    standing.save()
    flag(source)


def set_asking(source: Source, obstacle: Hold | Quarantine, *, asking: bool) -> None:
    obstacle.asking = asking
    obstacle.save()
    flag(source)


def end(source: Source, obstacle: Hold | Quarantine, now: datetime) -> None:
    obstacle.ended_at = now
    set_asking(source, obstacle, asking=False)


def lift_quarantine(source: Source, now: datetime) -> None:
    if standing := standing_quarantine(source):
        end(source, standing, now)


def drop_expired(source: Source, now: datetime) -> None:
    """Take postings that have left by another way out of the hold, and end it if none remain."""
    if hold := standing_hold(source):
        hold.held = sorted(Occurrence.objects.still_open().filter(pk__any=hold.held).values_list("pk", flat=True))
        if hold.held:
            hold.save()
        else:
            end(source, hold, now)


def flag(source: Source) -> None:
    """An enabled source is in error while its hold or quarantine waits for a person."""
    waiting = any(obstacle and obstacle.asking for obstacle in (standing_hold(source), standing_quarantine(source)))
    status = Source.Status.ERROR if waiting else Source.Status.ACTIVE
    if source.is_enabled and source.status != status:
        source.status = status
        source.save(update_fields=["status"])
