"""Keeping a source's hold, and its status, in step with what is missing. The caller holds the locks."""

from datetime import datetime

from scans.models import Hold, Occurrence
from scans.verdict import Held
from sources.models import Source


def standing_hold(source: Source) -> Hold | None:
    return Hold.objects.standing().filter(source=source).first()


def held_by(hold: Hold) -> Held:
    return Held(frozenset(hold.held), frozenset(hold.returned))


def place(source: Source, hold: Hold | None, held: Held, now: datetime) -> Hold:
    """Open a hold, or bring the standing one up to date."""
    if hold is None:
        hold = Hold(source=source, held=[], opened_at=now)
    if held != held_by(hold):
        # A reviewer who kept these postings is asked again only about others.
        hold.asking |= not held.missing <= {*hold.held, *hold.returned}
        hold.held, hold.returned, hold.changed_at = sorted(held.missing), sorted(held.returned), now
        hold.save()
    flag(source, in_error=hold.asking)
    return hold


def end(source: Source, hold: Hold, now: datetime) -> None:
    hold.ended_at, hold.asking = now, False
    hold.save()
    flag(source, in_error=False)


def drop_expired(source: Source, now: datetime) -> None:
    """Take postings that have left by another way out of the hold, and end it if none remain."""
    if hold := standing_hold(source):
        still_open = Occurrence.objects.still_open().filter(pk__any=hold.held)
        hold.held = sorted(still_open.values_list("pk", flat=True))
        if hold.held:
            hold.save()
        else:
            end(source, hold, now)


def flag(source: Source, *, in_error: bool) -> None:
    status = Source.Status.ERROR if in_error else Source.Status.ACTIVE
    if source.is_enabled and source.status != status:
        source.status = status
        source.save(update_fields=["status"])
