"""What a look means for its source's next scan. Callers lock and save the source.

Each scan that a look brings forward puts its source in debt for a time, and a source that owes too much must wait.
So no board can cause a storm of scans, whatever its first page shows.
"""

import math
from datetime import datetime, timedelta

from scans import schedule
from scans.looks.signs import Sign
from sources.models import Prompt, Source

# However urgent a look's news, scans stay this far apart, and further for each page that they read.
LEAST_BETWEEN_SCANS = timedelta(minutes=2)
LEAST_FOR_A_PAGE = timedelta(seconds=5)
DEBT_FOR_A_SCAN = timedelta(minutes=20)
DEBT_FOR_A_FALSE_ALARM = timedelta(hours=2)
# Lesser news must leave some of the credit for early-career postings.
MOST_DEBT = {Prompt.EARLY_CAREER: timedelta(hours=3), Prompt.NEW: timedelta(hours=1), Prompt.CHANGED: timedelta(0)}


def rest_from_looks(source: Source, now: datetime) -> None:
    """Until `note_look` says that the look which now begins was answered."""
    source.next_look_at = now + max(schedule.FIRST_RETRY, source.look_every or schedule.FIRST_RETRY)


def note_look(source: Source, sign: Sign | None, now: datetime, *, problem: str = "") -> None:
    """`sign` is what the look showed, if anything, and `problem` is why it failed, if it did."""
    source.looks += 1
    source.last_look_at = now
    source.look_error = problem
    if not problem:
        schedule.look_after_gap(source, now)
    if sign:
        bring_scan_forward(source, sign, now)


def bring_scan_forward(source: Source, sign: Sign, now: datetime) -> None:
    if source.last_success_at is None or source.look_every is None:
        return
    after_last_scan = source.last_success_at + least_wait(sign.prompt, source.cost, source.look_every)
    within_credit = (source.scans_repaid_at or now) - MOST_DEBT[sign.prompt]
    scan_at = max(now, after_last_scan, within_credit)
    if scan_at < source.next_scan_at:
        source.next_scan_at = scan_at
        source.prompt = sign.prompt
        source.prompt_evidence = f"A look at {now:%Y-%m-%d %H:%M} UTC brought the scan forward. {sign.evidence}"


def least_wait(prompt: Prompt, cost: int, look_every: timedelta) -> timedelta:
    """How soon after the last scan this news is worth another."""
    if prompt == Prompt.CHANGED:
        return schedule.SHORTEST
    soonest = max(LEAST_BETWEEN_SCANS, LEAST_FOR_A_PAGE * cost)
    if prompt == Prompt.EARLY_CAREER or cost <= schedule.CHEAP_REQUESTS:
        return soonest
    # Only a scan can tell the new posting's level. A board that is looked at often is likelier to repay one.
    return max(soonest, min(schedule.SHORTEST, look_every * math.sqrt(cost)))


def charge(source: Source, prompt: str, now: datetime, *, found_new: bool, found_change: bool) -> None:
    """After a scan. One that did not find what its look showed was a false alarm."""
    if prompt not in schedule.LOOKS_PROMPTS:
        return
    if prompt == Prompt.CHANGED:  # It came no sooner than an hourly scan.
        debt = timedelta(0) if found_change else DEBT_FOR_A_FALSE_ALARM
    else:
        debt = DEBT_FOR_A_SCAN if found_new else DEBT_FOR_A_FALSE_ALARM
    source.scans_repaid_at = max(now, source.scans_repaid_at or now) + debt
