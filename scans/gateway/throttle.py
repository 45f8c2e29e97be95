"""What a vendor's refusals do to all the boards that share its limit: they pause, and then go more slowly.

Each refusal in a row makes the pause longer, and any good answer ends the row. So a board that is blocked
while its neighbours are served never pauses them for more than a moment.
"""

import logging
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from itertools import accumulate

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scans.models import Throttle
from sources.db.compiled import compiled

# Seconds, after one refusal in a row, after two, and so on. They shrink and grow with LADDER_RETRY_SECONDS.
PAUSES = (1, 4, 16, 64, 256, 600, 600)
USUAL_RETRY_SECONDS = 0.5
LONGEST_RETRY_AFTER = 6 * 3600
# A 403 may be a passing one, so it slows nothing until this many have come in a row.
REFUSALS_THAT_SLOW = 3
SLOWDOWN_STEP = 1.4
LARGEST_SLOWDOWN = 8
SLOWDOWN_HALF_LIFE = timedelta(hours=2)
REFUSALS_FORGOTTEN_AFTER = timedelta(minutes=15)
WORTH_A_WARNING_SECONDS = 60
log = logging.getLogger(__name__)


def current(group: str) -> Throttle:
    return next(iter(stored(group)), None) or Throttle(name=group)


@compiled
def stored(group: str) -> QuerySet[Throttle]:
    return Throttle.objects.filter(name=group)


def seconds_left(throttle: Throttle) -> float:
    if throttle.paused_until is None:
        return 0
    return max(0, (throttle.paused_until - timezone.now()).total_seconds())


def slowdown(throttle: Throttle) -> float:
    """How many times further apart requests go. It wears off from the end of the last pause."""
    if throttle.paused_until is None:
        return 1
    calm_for = max(timedelta(0), timezone.now() - throttle.paused_until)
    remaining: float = 0.5 ** (calm_for / SLOWDOWN_HALF_LIFE)
    return max(1, throttle.slowdown * remaining)


def pauses_to_outlast(seconds: float) -> int:
    """How many pauses in a row outlast a vendor that refuses for this long, with a quarter to spare."""
    too_short = [total for total in accumulate(PAUSES) if total < seconds * 1.25]
    return min(len(too_short) + 1, len(PAUSES))


@transaction.atomic
def note_refusal(group: str, *, most_pauses: int, retry_after: float | None, is_certain: bool) -> None:
    """Pause the group. `is_certain` means that the answer can be nothing but throttling."""
    now = timezone.now()
    throttle, _ = Throttle.objects.select_for_update().get_or_create(name=group)
    last_pause_ended = throttle.paused_until or now
    # Requests that were under way together are refused together, and count once.
    if last_pause_ended <= now:
        is_in_a_row = now - last_pause_ended < REFUSALS_FORGOTTEN_AFTER
        throttle.refusals = min(throttle.refusals + 1, most_pauses) if is_in_a_row else 1
        throttle.slowdown = slowdown(throttle)
        if is_certain or throttle.refusals >= REFUSALS_THAT_SLOW:
            throttle.slowdown = min(throttle.slowdown * SLOWDOWN_STEP, LARGEST_SLOWDOWN)
    elif retry_after is None:
        return
    seconds = own_pause(throttle.refusals) if retry_after is None else min(retry_after, LONGEST_RETRY_AFTER)
    throttle.paused_until = max(last_pause_ended, now + timedelta(seconds=seconds))
    throttle.save()
    if seconds > WORTH_A_WARNING_SECONDS:
        log.warning("%s is refusing requests, so its boards pause for %.0f seconds.", group, seconds)


def own_pause(refusals: int) -> float:
    scale: float = settings.LADDER_RETRY_SECONDS / USUAL_RETRY_SECONDS
    return min(PAUSES[refusals - 1] * scale, PAUSES[-1])


def note_answer(group: str) -> None:
    Throttle.objects.filter(name=group).update(refusals=0)


def note_block(group: str) -> None:
    """One board's refusals outlasted any throttling. They were a block, for which its neighbours need not slow."""
    Throttle.objects.filter(name=group).update(refusals=0, slowdown=1)


def read_retry_after(value: str, now: datetime) -> float | None:
    """Retry-After is a number of seconds or an HTTP date."""
    try:
        if value.strip().isdecimal():
            return float(value)
        moment = parsedate_to_datetime(value)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds())
    except (ValueError, OverflowError):
        return None
