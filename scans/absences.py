"""Writing what a scan lacked: strikes, and the closures that they or direct checks come to."""

from collections.abc import Collection, Container, Iterable, Iterator, Set
from datetime import datetime, timedelta

from scans import held_checks, holds
from scans.models import HeldCheck, Scan
from scans.presence import Reason, change_presence
from scans.reading import CheckResult, Reading
from scans.stored_postings import StoredPosting
from scans.verdict import STRIKE_GAP, STRIKES_TO_EXPIRE
from sources.db.statements import array, run
from sources.models import Source

LONGEST_SCAN = timedelta(days=1)
STRIKE = "UPDATE scans_occurrence SET strikes = strikes + 1 WHERE id = ANY(%s)"
STRUCK_OUT = f"It was absent from {STRIKES_TO_EXPIRE} committed scans, with no sighting between."
PROVEN = (
    f"While it was held, the vendor called it {{}} at {held_checks.CHECKS_TO_EXPIRE} or more checks over at least"
    f" {held_checks.SPAN_TO_EXPIRE.days} days, each beside a live posting."
)


def struck_lately(scan: Scan, absent: Set[int], now: datetime) -> Set[int]:
    """Those of the absent that this scan may not strike. One that somebody asked for may strike any."""
    if not (absent and scan.is_scheduled):
        return frozenset()
    since = now - STRIKE_GAP
    scans = Scan.objects.filter(source=scan.source_id, started_at__gt=since - LONGEST_SCAN, finished_at__gt=since)
    return absent & {pk for ids in scans.values_list("struck_ids", flat=True) for pk in ids or ()}


def far_enough_apart(newest_first: Iterable[Scan]) -> Iterator[Scan]:
    """Those of a source's scans that could each have struck the same posting."""
    later = None
    for scan in newest_first:
        if later is None or not later.is_scheduled or later.started_at - scan.started_at >= STRIKE_GAP:
            later = scan
            yield scan


def strike(
    scan: Scan, reading: Reading, absent: Collection[StoredPosting], spared: Container[int], now: datetime
) -> set[int]:
    """Strike all but the spared, and expire those with three strikes or unlisted. Returns the ids that expired."""
    unlisted = {one.id for one in absent if one.external_id in reading.board_list.rows}
    # A hold that has just ended may leave postings that the list lacks, and that this very scan found still there.
    still_there = reading.answered(CheckResult.STILL_THERE)
    struck = [one for one in absent if one.id not in unlisted and one.external_id not in still_there]
    struck = [one for one in struck if one.id not in spared]
    if struck_ids := [one.id for one in struck]:
        scan.struck_ids = struck_ids
        scan.struck = len(struck)
        run(STRIKE, [array(struck_ids)], keep_plan=False)
    struck_out = [one.id for one in struck if one.strikes + 1 >= STRIKES_TO_EXPIRE]
    expired = change_presence(struck_out, Reason.ABSENT, STRUCK_OUT, now, scan=scan)
    return expired | change_presence(unlisted, Reason.UNLISTED, "The vendor marks it as unlisted.", now, scan=scan)


def expire_proven_gone(scan: Scan, source: Source, now: datetime) -> set[int]:
    """Expire the held postings that direct checks have shown to be gone, unless a person kept them."""
    hold = holds.current_hold(source)
    proven = held_checks.proven_gone(source).exclude(occurrence__any=hold.kept if hold else [])
    answers = dict(proven.values_list("occurrence", "answer"))
    expired: set[int] = set()
    for answer, reason in ((HeldCheck.Answer.GONE, Reason.ABSENT), (HeldCheck.Answer.UNLISTED, Reason.UNLISTED)):
        ids = [pk for pk in answers if answers[pk] == answer]
        expired |= change_presence(ids, reason, PROVEN.format(answer), now, scan=scan)
    if expired:
        holds.drop_expired(source, now)
    return expired
