"""Messages through Apprise, to Discord, Slack, Telegram and the rest."""

import html
import re
from bisect import bisect_left
from functools import partial
from typing import Any

from ladder.alerts.complaints import overhearing
from ladder.alerts.messages import Digest, Message, Undelivered, cut, inert

STATUS = re.compile(r"error=([1-5]\d\d)\b")
# Discord's test clients and its API hand out webhooks in forms that Apprise does not know, and with other words.
DISCORD_WEBHOOK = re.compile(r"^https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/", re.IGNORECASE)
# Some services add a line break or a tag or two between the title and the body.
SPARE_BYTES = 20


def service_at(url: str) -> Any:
    """Apprise's plugin for this address, or None. It also knows the webhooks that Discord and Slack hand out."""
    import apprise  # Slow to import, and e-mail needs none of it.

    if DISCORD_WEBHOOK.match(url):
        url = DISCORD_WEBHOOK.sub("https://discord.com/api/webhooks/", url).replace("thread_id=", "thread=")
    with overhearing():
        asset = apprise.AppriseAsset(body_format=apprise.NotifyFormat.TEXT, async_mode=False)
        return apprise.Apprise.instantiate(url, asset=asset)


def message_for(digest: Digest) -> Message:
    service = service_at(digest.subscription.target)
    if service is None:
        raise Undelivered("Apprise no longer understands this address.")
    title = inert(f"{digest.heading} · {digest.subscription.name} · {digest.site.name}")
    title = cut(title, service.title_maxlen or service.body_maxlen // 4)
    body = longest_body(digest, Room(service, title))
    return Message(f"{title}\n{body}", digest.job_ids, partial(send, service, title, body))


class Room:
    """A service's limits. They count characters or bytes, before or after escaping, so this counts the most."""

    def __init__(self, service: Any, title: str) -> None:
        self.service = service
        self.title = title

    def holds(self, body: str) -> bool:
        from apprise import NotifyFormat
        from apprise.conversion import convert_between

        if 0 < self.service.body_max_line_count <= body.count("\n"):
            return False
        whole = f"{self.title}\n{body}"
        wanted = self.service.resolve_format(NotifyFormat.TEXT)
        converted = convert_between(NotifyFormat.TEXT, wanted, whole)  # type: ignore[no-untyped-call]
        size = max(len(converted.encode()), len(html.escape(whole, quote=False).encode()))
        return bool(size + SPARE_BYTES <= self.service.body_maxlen)


def longest_body(digest: Digest, room: Room) -> str:
    """As many jobs as fit, and a link to the rest. Where not even one fits, a link alone."""
    entries = [entry(*digest.describe(job)) for job in digest.jobs]
    if not entries:
        return "No open job matches this search yet."

    def body(count: int) -> str:
        more = len(digest.job_ids) - count
        rest = f"and {more:,} more" if digest.links.to_employers else f"and {more:,} more: {digest.search_url}"
        return "\n".join([*entries[:count], rest] if more else entries)

    if room.holds(body(len(entries))):
        return body(len(entries))
    if fitting := bisect_left(range(1, len(entries)), True, key=lambda count: not room.holds(body(count))):
        return body(fitting)
    links = [digest.search_url, f"{digest.origin}/"]
    if len(digest.job_ids) == 1:
        headline, _, url = digest.describe(digest.jobs[0])
        links = [f"• {inert(headline)} {url}", url, *links]
    return next(filter(room.holds, links), links[-1])


def entry(headline: str, facts: str, url: str) -> str:
    """No line starts with an employer's words, which could make it a heading, a quotation or a command."""
    words = f"{headline} · {facts}" if facts else headline
    return f"• {inert(words)}\n{url}"


def send(service: Any, title: str, body: str) -> None:
    import apprise

    with overhearing() as heard:
        if apprise.Apprise(service, asset=service.asset).notify(title=title, body=body):
            return
    status = STATUS.search(" ".join(heard))
    outcome = f"answered {status[1]}" if status else "could not be reached, or refused the message"
    raise Undelivered(f"{service.service_name} {outcome}.")
