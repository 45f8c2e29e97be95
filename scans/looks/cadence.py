"""How often each board is looked at: most where early-career jobs appear, within what the vendors can be asked."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from django.conf import settings

from scans.gateway.turns import paces_of
from sources.adapters import first_host
from sources.models import Source

HOUR = timedelta(hours=1)
# A job counts as one when it is new, and half as much after each half-life, but never for less than an old one.
HALF_LIFE = timedelta(days=14)
OLD_JOB = 0.25
# Any board may post its first tomorrow.
UNSEEN_JOBS = 0.1
# A board with this many is looked at as often as LADDER_LOOK_MINUTES allows.
MANY_JOBS = 4
# Looks add at most this share to the list requests of the regular scans. A small fleet may have ten a minute.
SHARE_OF_SCANS = 0.6
LEAST_ALLOWANCE = 600
# Looks get what the regular scans leave of this share of a pace. Details, checks and earlier scans come on top.
SHARE_OF_PACE = 0.4
# A new plan changes a source's time between looks only if it differs by more than this share.
SAME_GAP = 0.1


def recent_jobs(jobs: Iterable[tuple[int, datetime]], now: datetime) -> dict[int, float]:
    """From each early-career job's source and posting time, a count for each source that follows its present rate."""
    counts: defaultdict[int, float] = defaultdict(float)
    for source_id, posted_at in jobs:
        counts[source_id] += max(OLD_JOB, 0.5 ** max(0, (now - posted_at) / HALF_LIFE))
    return counts


def gaps(sources: Sequence[Source], jobs: Mapping[int, float]) -> dict[int, timedelta | None]:
    """The time between looks for each source of the fleet, or None for no looks. Rates here are by the hour."""
    wanted = {source.pk: wanted_looks(source, jobs.get(source.pk, 0)) for source in sources}
    scans = {source.pk: source.cost * (HOUR / source.interval) for source in sources}
    allowance = max(LEAST_ALLOWANCE, sum(scans.values()) * SHARE_OF_SCANS)
    granted = dict.fromkeys(wanted, share(allowance, sum(wanted.values())))
    for (_, rate), members in by_pace(sources).items():
        room = rate * HOUR.total_seconds() * SHARE_OF_PACE - sum(scans[pk] for pk in members)
        fits = share(room, sum(wanted[pk] for pk in members))
        for pk in members:
            granted[pk] = min(granted[pk], fits)
    looks = {pk: wanted[pk] * granted[pk] for pk in wanted}
    return {pk: HOUR / count if count * 24 > 1 else None for pk, count in looks.items()}


def wanted_looks(source: Source, jobs: float) -> float:
    """For a given number of requests, jobs wait least when each board's looks follow the square root of its rate."""
    # The first page of a site's index says nothing of its postings.
    if not settings.LADDER_LOOK_EVERY or source.adapter.list_may_lag or source.fixed_interval or not source.cost:
        return 0
    most: float = HOUR / settings.LADDER_LOOK_EVERY
    return most * min(1, math.sqrt((jobs + UNSEEN_JOBS) / MANY_JOBS))


def share(available: float, wanted: float) -> float:
    return min(1, max(0, available) / wanted) if wanted else 0


def by_pace(sources: Iterable[Source]) -> dict[tuple[str, float], list[int]]:
    """The ids of the sources that each pace governs, by its name and its requests a second."""
    members = defaultdict(list)
    for source in sources:
        for pace in paces_of(source.adapter, first_host(source.board)):
            members[pace].append(source.pk)
    return members


def is_new_gap(source: Source, gap: timedelta | None) -> bool:
    if gap and source.look_every:
        return abs(gap / source.look_every - 1) > SAME_GAP
    return gap != source.look_every


def set_gap(source: Source, gap: timedelta | None, now: datetime) -> None:
    """The next look moves by as much as the gap does. A fleet's first looks are spread over their whole gap."""
    if source.fixed_interval:  # It may have been set since the plan was made.
        return
    if gap and source.look_every and source.next_look_at:
        source.next_look_at += gap - source.look_every
    else:
        source.next_look_at = now + gap * random.random() if gap else None
    source.look_every = gap
