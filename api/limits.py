"""The rate limits. PostgreSQL counts, since every web process already shares it and none needs Redis."""

import math
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from api import prices
from api.clients import Rate, client_of
from sources.db import statements

# Checking a password takes a third of a second, on purpose.
FAILED_LOGINS = Rate(requests=20, seconds=15 * 60)

COUNT = """
    INSERT INTO api_allowance AS counted (client, ends_at, used) VALUES (%(client)s, %(ends_at)s, %(price)s)
    ON CONFLICT (client) DO UPDATE SET
        used = CASE WHEN counted.ends_at > %(now)s THEN counted.used + %(price)s ELSE %(price)s END,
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
    if settings.LADDER_API_RATE is None:
        return 0
    return charge(client_behind(request), prices.price_of(request), settings.LADDER_API_RATE)


def charge_for_time(request: HttpRequest, database_seconds: float) -> None:
    price = prices.surcharge(database_seconds)
    if price and settings.LADDER_API_RATE:
        charge(client_behind(request), price, settings.LADDER_API_RATE)


def seconds_until_login(request: HttpRequest) -> int:
    """Count this login as failed before its password is checked, so that many at once cannot all pass."""
    return charge(f"login {client_behind(request)}", 1, FAILED_LOGINS)


def refund_login(request: HttpRequest) -> None:
    charge(f"login {client_behind(request)}", -1, FAILED_LOGINS)


def charge(client: str, price: int, rate: Rate) -> int:
    """Gives the seconds that the client must wait. Whoever has anything left is served, whatever the price."""
    now = timezone.now()
    window = {"client": client, "price": price, "now": now, "ends_at": now + timedelta(seconds=rate.seconds)}
    [(used, ends_at)] = statements.run(COUNT, window)
    used_before = used - price
    if used_before == 0:
        statements.run(FORGET, [now], keep_plan=False)
    if used_before < rate.requests:
        return 0
    seconds_left: float = (ends_at - now).total_seconds()
    return math.ceil(seconds_left)
