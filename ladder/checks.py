"""Ladder's own part of `ladder check --deploy`."""

from typing import Any

from django.conf import settings
from django.core import checks


@checks.register(checks.Tags.security, deploy=True)
def proxy_is_described(**arguments: Any) -> list[checks.CheckMessage]:
    if not settings.LADDER_PUBLIC_URL.startswith("https://"):
        hint = "Set LADDER_PUBLIC_URL to the proxy's https address. That also settles Django's warnings."
        return [checks.Warning("The site is not behind TLS.", hint, id="ladder.W001")]
    if not settings.LADDER_TRUSTED_PROXIES:
        problem = "All visitors share the proxy's address, and so one rate limit and one login lock-out."
        return [checks.Warning(problem, "Set LADDER_TRUSTED_PROXIES.", id="ladder.W002")]
    return []
