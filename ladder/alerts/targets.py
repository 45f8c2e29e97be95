"""Reading a target's address, and showing it without its secrets."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from ladder.alerts import chat
from ladder.alerts.models import Subscription
from sources.errors import Refusal

Kind = Subscription.Kind
LONGEST = 2000
# These take no signed JSON, so an address of theirs that Apprise cannot read will never work.
CHAT_DOMAINS = {"discord.com": "Discord", "discordapp.com": "Discord", "discord.gg": "Discord", "slack.com": "Slack"}


def kind_of(url: str) -> Kind:
    """No refusal quotes the address, which may end up in a log or a cookie."""
    if len(url) > LONGEST or not url.isprintable() or " " in url:
        raise Refusal(f"A target is one address, without spaces, of at most {LONGEST:,} characters.")
    if chat.service_at(url):
        return Kind.APPRISE
    parts = parts_of(url)
    if parts and parts.scheme in ("http", "https"):
        if service := CHAT_DOMAINS.get(".".join((parts.hostname or "").split(".")[-2:])):
            raise Refusal(f"That address is at {service}, but is no webhook. Make one there, and copy its whole URL.")
        return Kind.WEBHOOK
    raise Refusal(
        "That target is neither a webhook, which begins with https:// or http://, nor a whole Apprise address,"
        " such as discord://ID/TOKEN."
    )


def parts_of(url: str) -> SplitResult | None:
    """None unless it names a host that could be dialled."""
    try:
        parts = urlsplit(url)
        is_usable = url.isprintable() and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        return None
    return parts if is_usable else None


def is_on_this_machine(parts: SplitResult | None) -> bool:
    host = parts.hostname if parts else None
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def masked(subscription: Subscription) -> str:
    """Apprise puts tokens where a host would be, and some webhooks have theirs in a subdomain."""
    if subscription.is_by_mail:
        name, _, domain = subscription.target.partition("@")
        return f"{name[0]}…@{domain}"
    scheme = subscription.target.partition(":")[0].lower()
    parts = parts_of(subscription.target)
    if scheme not in ("http", "https") or parts is None:
        return f"{scheme}://…"
    labels = (parts.hostname or "").split(".")
    is_whole = len(labels) <= 2 or labels[-1].isdigit()
    host = parts.hostname if is_whole else f"….{'.'.join(labels[-2:])}"
    return f"{scheme}://{host}/…"
