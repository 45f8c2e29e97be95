"""What a person can decide about a source's postings. The caller holds the company's lock."""

from collections.abc import Collection
from datetime import datetime, timedelta

from scans import holds
from scans.claim import overtake
from scans.models import Hold, Verification
from scans.presence import Reason, change_presence
from scans.verdict import Held
from sources.models import Source

KEEP_FOR = timedelta(days=7)
DECIDED = (Reason.REVIEWER, Reason.SOURCE_RETIRED)


def confirm_hold(source: Source, hold: Hold, by: str, now: datetime) -> set[int]:
    """Expire the held postings. Gives their ids."""
    evidence = f"It was one of {len(hold.held)} that went missing together, and their loss was confirmed."
    expired = change_presence(hold.held, Reason.REVIEWER, evidence, now, by=by)
    holds.end(source, hold, now)
    return expired


def keep_hold(source: Source, hold: Hold, now: datetime) -> None:
    hold.asking, hold.kept_until = False, now + KEEP_FOR
    hold.save()
    holds.flag(source, in_error=False)


def ask_again(source: Source, hold: Hold) -> None:
    hold.asking = True
    hold.save()
    holds.flag(source, in_error=True)


def reopen(occurrence_ids: Collection[int], decided_at: datetime, by: str, now: datetime) -> set[int]:
    """Reopen postings that a decision expired, except those whose presence has changed again since."""
    records = Verification.objects.filter(occurrence__any=occurrence_ids)
    latest = records.order_by("occurrence", "-pk").distinct("occurrence").values_list("occurrence", "reason", "at")
    ids = [pk for pk, reason, at in latest if at == decided_at and reason in DECIDED]
    return change_presence(ids, Reason.REOPENED, "The decision that closed it was undone.", now, by=by)


def hold_again(source: Source, occurrence_ids: set[int], now: datetime) -> Hold:
    hold = holds.standing_hold(source)
    was = holds.held_by(hold) if hold else Held(frozenset())
    return holds.place(source, hold, Held(was.missing | occurrence_ids, was.returned - occurrence_ids), now)


def set_status(source: Source, status: Source.Status, now: datetime) -> None:
    """Pause, retire or resume a source. A walk that is under way will not commit."""
    overtake(source, now)
    source.status, source.next_scan_at = status, now
    source.save()
    hold = holds.standing_hold(source)
    holds.flag(source, in_error=bool(hold and hold.asking))
