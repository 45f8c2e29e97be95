"""Opening, changing and ending a source's hold: absences that do not count yet. The caller holds the locks."""

from datetime import datetime

from scans.models import Hold, Occurrence
from scans.source_status import set_needs_review, update_status
from scans.verdict import Held, Verdict
from sources.models import Source


def current_hold(source: Source) -> Hold | None:
    return Hold.objects.filter(source=source, ended_at=None).first()


def held_by(hold: Hold) -> Held:
    return Held(frozenset(hold.held), frozenset(hold.returned), frozenset(hold.joined), hold.from_checks)


def follow_verdict(source: Source, hold: Hold | None, verdict: Verdict, now: datetime) -> None:
    """End the source's current hold, bring it up to date or open one, as a scan's verdict says."""
    if hold and (verdict.hold_is_new or not verdict.hold):
        end_hold(source, hold, now)
        hold = None
    if verdict.hold:
        hold = place_hold(source, hold, verdict.hold, now)
        needs_review = not verdict.in_incident  # The incident's task asks in its place.
        if hold.needs_review != needs_review and not hold.kept_until:
            set_needs_review(source, hold, needs_review=needs_review)


def place_hold(source: Source, hold: Hold | None, held: Held, now: datetime) -> Hold:
    """Open a hold, or bring the current one up to date."""
    if hold is None:
        hold = Hold(source=source, held=[], opened_at=now, from_checks=held.from_checks)
    if held != held_by(hold):
        # A reviewer who kept these postings is asked again only about others.
        hold.needs_review |= not held.missing <= {*hold.held, *hold.returned}
        hold.held = sorted(held.missing)
        hold.returned = sorted(held.returned)
        hold.joined = sorted(held.joined)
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
