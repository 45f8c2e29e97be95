"""Fetching a followed list through the gateway."""

from collections.abc import Callable

from scans.claim import database_mode, require_fetching, require_mode
from scans.gateway.client import Gateway
from scans.gateway.robots import MAX_REDIRECTS, redirect_target
from scans.gateway.transport import Reply
from scans.models import Snapshot
from sources.adapters import SOURCE_ADAPTERS
from sources.adapters.listed import LIST
from sources.adapters.types import BrokenResponse, Request
from sources.errors import Refusal


class ListRequests:
    """A list is no source, so its requests belong to no scan. Rows that we publish are stored with their sources."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check

    def permit(self) -> None:
        self.check()

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        pass


def fetch_list(url: str, permit: Callable[[], None]) -> bytes:
    """Its bytes, or a Refusal that says why not. `permit` is asked before each request."""
    require_fetching()
    require_mode(database_mode())
    gateway = Gateway(ListRequests(permit), SOURCE_ADAPTERS[LIST], exempt_from_robots=False, is_unreadable=False)
    for _ in range(MAX_REDIRECTS + 1):
        try:
            reply = gateway.fetch(Request(url), Snapshot.Purpose.LIST)
        except BrokenResponse as error:
            raise Refusal(str(error)) from None
        if reply.status == 200:
            return reply.content
        if not (url := redirect_target(url, reply)):
            raise Refusal(reply.error or f"The host answered HTTP {reply.status}.")
    raise Refusal(f"The address redirects more than {MAX_REDIRECTS} times.")
