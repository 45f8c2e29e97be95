"""A source's record of successes and failures, and when it is next due. Callers lock and save it."""

import random
from datetime import datetime, timedelta

from scans import backstop
from sources.models import Prompt, Source
from sources.models.source import USUAL_INTERVAL

SHORTEST = USUAL_INTERVAL
LONGEST = timedelta(hours=12)
FIRST_RETRY = timedelta(minutes=30)
LONGEST_RETRY = timedelta(days=1)
LONGEST_EARLY_RETRY = timedelta(hours=3)
SHORT_OUTAGE = timedelta(days=3)
# A board that is read in this many list requests is not worth scanning less often.
CHEAP_REQUESTS = 3
LOOKS_PROMPTS = (Prompt.EARLY_CAREER, Prompt.NEW, Prompt.CHANGED)


def forget_prompt(source: Source) -> None:
    """The scan that now begins has taken over the record of why it is made."""
    source.prompt = Prompt.DUE
    source.prompt_evidence = ""
    source.looks = 0
    source.scan_requested_at = None


def note_attempt(source: Source, now: datetime) -> None:
    """Notice the first scan after Ladder was switched off, for which the age backstop waits."""
    attempts = [at for at in (source.last_success_at, source.last_error_at) if at]
    if attempts and now - max(attempts) > max(backstop.grace(), LONGEST_RETRY):
        source.gap_ended_at = now
        source.tried_before_gap_at = max(attempts)


def note_success(source: Source, now: datetime, *, busy: bool, doubt: str, prompt: str) -> None:
    """Every page of the board was read and believed. `busy` means that it is changing or has work pending."""
    source.last_success_at = now
    source.consecutive_failures = 0
    source.verified = True
    source.kept_unreachable = False
    source.last_doubt = doubt
    source.unproven_scans = source.unproven_scans + 1 if doubt else 0
    source.interval = next_interval(source, busy=busy, prompt=prompt)
    due_after(source, source.interval, now)
    look_after_gap(source, now)


def next_interval(source: Source, *, busy: bool, prompt: str) -> timedelta:
    if source.fixed_interval:
        return source.fixed_interval
    if busy or source.cost <= CHEAP_REQUESTS:
        return SHORTEST
    # A scan that was brought forward has not waited out its interval, so it cannot show that one to be too short.
    growth = 1 if prompt in LOOKS_PROMPTS else 2
    return min(source.interval * growth, LONGEST)


def look_after_gap(source: Source, now: datetime) -> None:
    source.next_look_at = now + jittered(source.look_every) if source.look_every else None


def fix_interval(source: Source, interval: timedelta | None, now: datetime) -> None:
    """Give it an operator's interval, which counts from its last success. None leaves the cadence to Ladder again."""
    wait = interval or SHORTEST
    source.fixed_interval = interval
    # Silence is counted in intervals, so a shorter one applies to that only from the next success.
    source.interval = max(source.interval, wait)
    source.look_every = source.next_look_at = None
    is_asked_for = source.scan_requested_at or source.prompt == Prompt.ASKED
    if source.is_failing:
        source.next_scan_at = min(source.next_scan_at, now + max(wait, FIRST_RETRY))
    elif source.last_success_at and not is_asked_for:
        source.next_scan_at = max(now, source.last_success_at + wait)
        source.prompt = Prompt.DUE
        source.prompt_evidence = ""


def note_unapplied(source: Source, message: str, now: datetime) -> None:
    """The board answered, and its answer was not believed."""
    source.consecutive_failures = 0
    note_refusal(source, message, now)


def note_failure(source: Source, message: str, now: datetime, *, in_incident: bool) -> None:
    source.consecutive_failures += 1
    note_error(source, message, now)
    wait = FIRST_RETRY * 2 ** min(source.consecutive_failures - 1, 10)
    due_after(source, min(wait, longest_retry(source, now, in_incident=in_incident)), now)


def longest_retry(source: Source, now: datetime, *, in_incident: bool) -> timedelta:
    if in_incident:  # It ends when its boards are seen to recover.
        return SHORTEST
    # Most outages are short, and every hour of waiting after one keeps dead jobs listed and new ones back.
    worked_lately = source.last_success_at and now - source.last_success_at < SHORT_OUTAGE
    return LONGEST_EARLY_RETRY if worked_lately else LONGEST_RETRY


def note_refusal(source: Source, message: str, now: datetime) -> None:
    """Nothing was applied, through no failure to answer."""
    note_error(source, message, now)
    due_after(source, SHORTEST, now)


def note_error(source: Source, message: str, now: datetime) -> None:
    source.start_failing(now)
    source.last_error = message
    source.last_error_at = now


def due_after(source: Source, wait: timedelta, now: datetime) -> None:
    source.next_scan_at = now + jittered(max(wait, source.fixed_interval or wait))


def jittered(wait: timedelta) -> timedelta:
    """Jitter spreads a fleet that was imported at once. It only shortens, so a stated interval holds."""
    return wait * random.uniform(0.85, 1)
