"""One pace for each host, shared by every worker through PostgreSQL and its clock."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from sources.db.statements import run

MAX_PAUSE_SECONDS = 6 * 3600

# A request takes the next free moment, and moves that moment on.
RESERVE = """
    INSERT INTO scans_hostpace AS pace (name, next_at, paused_until)
    VALUES (%(host)s, clock_timestamp() + %(gap)s * interval '1 second', clock_timestamp())
    ON CONFLICT (name) DO UPDATE
        SET next_at = greatest(pace.next_at, clock_timestamp()) + %(gap)s * interval '1 second'
    RETURNING extract(epoch FROM next_at - clock_timestamp())::float - %(gap)s
"""
PAUSE = """
    INSERT INTO scans_hostpace AS pace (name, next_at, paused_until)
    VALUES (%(host)s, clock_timestamp(), clock_timestamp() + %(seconds)s * interval '1 second')
    ON CONFLICT (name) DO UPDATE SET paused_until = greatest(pace.paused_until, excluded.paused_until)
"""
PAUSED_FOR = """
    SELECT coalesce(max(extract(epoch FROM paused_until - clock_timestamp()))::float, 0)
    FROM scans_hostpace WHERE name = %(host)s
"""


def seconds(sql: str, **params: str | float) -> float:
    return max(0.0, float(run(sql, params)[0][0]))


def reserve(host: str, gap: float) -> float:
    """Take this host's next turn, and say how long until it comes."""
    return seconds(RESERVE, host=host, gap=gap)


def paused_for(host: str) -> float:
    return seconds(PAUSED_FOR, host=host)


def pause(host: str, duration: float) -> None:
    run(PAUSE, {"host": host, "seconds": float(min(duration, MAX_PAUSE_SECONDS))})


def read_retry_after(value: str, now: datetime) -> float | None:
    """Retry-After is a number of seconds or an HTTP date."""
    try:
        if value.strip().isdecimal():
            return float(value)
        moment = parsedate_to_datetime(value)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds())
    except (ValueError, OverflowError):
        return None
