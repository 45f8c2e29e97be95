"""Opening, changing and ending a source's hold: absences that do not count yet. The caller holds the locks."""

from datetime import datetime

from scans.models import Hold, Occurrence
from scans.source_status import set_needs_review, update_status
from scans.verdict import Held
from sources.models import Source


def current_hold(source: Source) -> Hold | None:
    return Hold.objects.filter(source=source, ended_at=None).first()


def held_by(hold: Hold) -> Held:
    return Held(frozenset(hold.held), frozenset(hold.returned), frozenset(hold.joined))


def place_hold(source: Source, hold: Hold | None, held: Held, now: datetime) -> Hold:
    """Open a hold, or bring the current one up to date."""
    if hold is None:
        hold = Hold(source=source, held=[], opened_at=now)
    if held != held_by(hold):
        # A reviewer who kept these postings is asked again only about others.
        hold.needs_review |= not held.missing <= {*hold.held, *hold.returned}
        hold.held, hold.returned, hold.joined = sorted(held.missing), sorted(held.returned), sorted(held.joined)
        hold.changed_at = now
        hold.save()
        update_status(source)
    return hold


def drop_expired(source: Source, now: datetime) -> None:
    """Take postings that have left by another way out of the hold, and end it if none remain."""
    if hold := current_hold(source):
        hold.held = sorted(Occurrence.objects.still_open().filter(pk__any=hold.held).values_list("pk", flat=True))
        if hold.held:
            hold.save()
        else:
            end_hold(source, hold, now)


def end_hold(source: Source, hold: Hold, now: datetime) -> None:
    hold.ended_at = now
    set_needs_review(source, hold, needs_review=False)
