"""Writing what a scan lacked: strikes, and the closures that they or direct checks come to."""

from collections.abc import Collection
from datetime import datetime

from scans import held_checks, holds
from scans.models import HeldCheck, Scan
from scans.presence import Reason, change_presence
from scans.reading import CheckResult, Reading
from scans.stored_postings import StoredPosting
from scans.verdict import STRIKES_TO_EXPIRE
from sources.db.statements import array, run
from sources.models import Source

STRIKE = "UPDATE scans_occurrence SET strikes = strikes + 1 WHERE id = ANY(%s)"
STRUCK_OUT = f"It was absent from {STRIKES_TO_EXPIRE} committed scans, with no sighting between."
PROVEN = (
    f"While it was held, the vendor called it {{}} at {held_checks.CHECKS_TO_EXPIRE} or more checks over at least"
    f" {held_checks.SPAN_TO_EXPIRE.days} days, each beside a live posting."
)


def strike(scan: Scan, reading: Reading, absent: Collection[StoredPosting], now: datetime) -> set[int]:
    """Give each a strike, and expire those that have three or are unlisted. Returns the ids of those that expired."""
    unlisted = {one.id for one in absent if one.external_id in reading.board_list.rows}
    # A hold that has just ended may leave postings that the list lacks, and that this very scan found still there.
    still_there = reading.answered(CheckResult.STILL_THERE)
    struck = [one for one in absent if one.id not in unlisted and one.external_id not in still_there]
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
