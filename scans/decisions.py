"""Changes that come from a decision, not from a board. The caller holds the company's lock."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import F, QuerySet, Value
from django.db.models.functions import Concat, Greatest

from scans import holds, incidents, quarantines, source_status
from scans.claim import overtake
from scans.models import Hold, Occurrence, Scan, Verification
from scans.presence import Reason, change_presence
from scans.verdict import Held
from sources.models import Source

KEEP_FOR = timedelta(days=7)


def confirm_hold(source: Source, hold: Hold, by: str, now: datetime) -> set[int]:
    """Expire the held postings. Gives their ids."""
    evidence = f"It was one of {len(hold.held)} that went missing together, and their loss was confirmed."
    return expire(source, hold.held, evidence, by, now)


def keep_hold(source: Source, hold: Hold, now: datetime) -> None:
    """Leave the held postings open, whatever direct checks say. Postings that join the hold later are not kept."""
    hold.kept = sorted({*hold.kept, *hold.held})
    hold.kept_until = now + KEEP_FOR
    source_status.set_needs_review(source, hold, needs_review=False)


def withdraw_keep(source: Source, hold: Hold, kept_before: list[int], now: datetime) -> None:
    hold.kept = kept_before
    hold.kept_until = now if kept_before else None
    source_status.set_needs_review(source, hold, needs_review=True)


def hold_again(source: Source, occurrence_ids: set[int], now: datetime) -> None:
    """Undo the end of a hold. A person wants these postings open, so they are kept, and the task asks again."""
    hold = holds.current_hold(source)
    was = holds.held_by(hold) if hold else Held(frozenset(), from_checks=source.unproven_scans > 0)
    held = replace(was, missing=was.missing | occurrence_ids, returned=was.returned - occurrence_ids)
    hold = holds.place_hold(source, hold, held, now)
    source.start_failing(now)
    source.save()
    hold.kept = sorted({*hold.kept, *occurrence_ids})
    hold.kept_until = now
    source_status.set_needs_review(source, hold, needs_review=True)


def expire(
    source: Source, ids: Collection[int], evidence: str, by: str, now: datetime, reason: Reason = Reason.REVIEWER
) -> set[int]:
    expired = change_presence(ids, reason, evidence, now, by=by)
    holds.drop_expired(source, now)
    return expired


def reopen(
    occurrence_ids: Collection[int], closed_at: Collection[datetime], why: str, by: str, now: datetime
) -> set[int]:
    """Reopen postings that closed at one of these moments, and whose presence has not changed again since."""
    records = Verification.objects.filter(occurrence__any=occurrence_ids)
    latest = records.order_by("occurrence", "-pk").distinct("occurrence").values_list("occurrence", "at")
    return change_presence([pk for pk, at in latest if at in closed_at], Reason.REOPENED, why, now, by=by)


def withdraw_strikes(scans: Iterable[Scan], why: str, by: str, now: datetime) -> set[int]:
    """Take back what these scans counted as absent. Returns the ids of the postings that this reopens."""
    scans = [scan for scan in scans if scan.struck_ids or scan.expired]
    strikes = Counter(pk for scan in scans for pk in scan.struck_ids or ())
    for count in set(strikes.values()):
        struck = Occurrence.objects.filter(pk__any=[pk for pk in strikes if strikes[pk] == count])
        struck.update(strikes=Greatest(F("strikes") - count, 0))
    Scan.objects.filter(pk__any=[scan.pk for scan in scans], struck_ids__isnull=False).update(
        struck_ids=None, message=Concat("message", Value(f" Its strikes were withdrawn. {why}"))
    )
    closures = Verification.objects.filter(scan__any=[scan.pk for scan in scans]).exclude(reason=Reason.REOPENED)
    closed = dict(closures.order_by("pk").values_list("occurrence", "at"))
    return reopen(closed.keys(), set(closed.values()), why, by, now)


def set_status(source: Source, status: Source.Status, now: datetime) -> None:
    """Pause, retire or resume a source. A walk that is under way will not commit."""
    overtake(source, now)
    source.status = status
    source.next_scan_at = now
    source.save()
    source_status.update_status(source)


def retire(source: Source, by: str, now: datetime) -> set[int]:
    """Stop scanning a source for good, and expire its postings. Gives their ids."""
    set_status(source, Source.Status.RETIRED, now)
    quarantines.end_quarantine(source, now)
    if hold := holds.current_hold(source):  # Ended while it still names its postings, so that it can be restored.
        holds.end_hold(source, hold, now)
    still_open = list(source.occurrences.still_open().values_list("pk", flat=True))
    return expire(source, still_open, "Its source was retired.", by, now, Reason.SOURCE_RETIRED)


def resume(source: Source, by: str, now: datetime) -> set[int]:
    """Scan a paused or retired source again. Returns the ids of the postings that its retirement had expired."""
    retired = source.status == Source.Status.RETIRED
    set_status(source, Source.Status.ACTIVE, now)
    latest = retirement_records(source).last() if retired else None
    if latest is None:
        return set()
    closed = list(retirement_records(source).filter(at=latest.at).values_list("occurrence", flat=True))
    reopened = reopen(closed, [latest.at], "Its source was resumed.", by, now)
    if hold := source.holds.filter(ended_at=latest.at).last():
        revive_hold(source, hold, reopened, now)
    return reopened


def retirement_records(source: Source) -> QuerySet[Verification]:
    return Verification.objects.filter(occurrence__source=source, reason=Reason.SOURCE_RETIRED).order_by("pk")


def revive_hold(source: Source, hold: Hold, reopened: set[int], now: datetime) -> None:
    """Bring back the hold that a retirement ended, with what a reviewer had decided about it."""
    hold.held = sorted(reopened.intersection(hold.held))
    if not hold.held:
        return
    hold.ended_at = None
    source.start_failing(now)
    source.save()
    is_kept = hold.kept_until is not None and hold.kept_until > now and set(hold.held) <= set(hold.kept)
    source_status.set_needs_review(source, hold, needs_review=not is_kept and not incidents.is_affected(source))
