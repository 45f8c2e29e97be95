"""The rate limit. PostgreSQL counts, since every web process already shares it and none needs Redis."""

import math
from datetime import datetime, timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from api.clients import client_of
from sources.db import statements

COUNT = """
    INSERT INTO api_allowance AS counted (client, ends_at, used) VALUES (%(client)s, %(ends_at)s, 1)
    ON CONFLICT (client) DO UPDATE SET
        used = CASE WHEN counted.ends_at > %(now)s THEN counted.used + 1 ELSE 1 END,
        ends_at = CASE WHEN counted.ends_at > %(now)s THEN least(counted.ends_at, %(ends_at)s) ELSE %(ends_at)s END
    RETURNING used, ends_at
"""
# A window that opens clears a few that have ended, so the table holds little more than the current clients.
FORGET = """
    DELETE FROM api_allowance
    WHERE client = ANY(ARRAY(SELECT client FROM api_allowance WHERE ends_at <= %s LIMIT 20 FOR UPDATE SKIP LOCKED))
"""


def client_behind(request: HttpRequest) -> str:
    forwarded_for = request.headers.get("X-Forwarded-For", "")
    return client_of(request.META.get("REMOTE_ADDR", ""), forwarded_for, settings.LADDER_TRUSTED_PROXIES)


def address_behind(request: HttpRequest) -> str | None:
    """The same client, as the plain address that the login lock-out stores."""
    return client_behind(request).partition("/")[0] or None


def seconds_to_wait(request: HttpRequest) -> int:
    """Count this request. Zero means that it may be answered."""
    rate = settings.LADDER_API_RATE
    if rate is None:
        return 0
    now = timezone.now()
    used, ends_at = count(client_behind(request), now, now + timedelta(seconds=rate.seconds))
    return math.ceil((ends_at - now).total_seconds()) if used > rate.requests else 0


def count(client: str, now: datetime, ends_at: datetime) -> tuple[int, datetime]:
    [(used, ends_at)] = statements.run(COUNT, {"client": client, "now": now, "ends_at": ends_at})
    if used == 1:
        statements.run(FORGET, [now], keep_plan=False)
    return used, ends_at
