"""Who is asking, and how often they may. The settings import this, so it stays light."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
RATE = re.compile(r"([1-9][0-9]{0,8}) ?/ ?(s|sec|second|m|min|minute|h|hour|d|day)")
WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")

Address = IPv4Address | IPv6Address
# How many proxies stand in front, or which addresses are proxies.
Proxies = int | tuple[IPv4Network | IPv6Network, ...]


class Rate(NamedTuple):
    requests: int
    seconds: int


def read_rate(text: str) -> Rate | None:
    if text == "off":
        return None
    if not (found := RATE.fullmatch(text)):
        raise ImproperlyConfigured(f"LADDER_API_RATE must be like 600/min (or /sec, /hour, /day) or off, not {text!r}.")
    return Rate(int(found[1]), SECONDS[found[2][0]])


def read_proxies(text: str) -> Proxies:
    try:
        return int(text) if text.isdecimal() else tuple(ip_network(part.strip()) for part in text.split(","))
    except ValueError:
        raise ImproperlyConfigured(
            f"LADDER_TRUSTED_PROXIES must be a number of proxies, or their addresses or networks, not {text!r}."
        ) from None


def client_of(peer: str, forwarded_for: str, proxies: Proxies) -> str:
    """The nearest hop that is not a trusted proxy. Whatever stands before it in the header is the client's own word."""
    client = address_of(peer)
    for passed, hop in enumerate(reversed(forwarded_for.split(","))):
        earlier = address_of(hop.strip())
        if not earlier or not is_proxy(client, passed, proxies):
            break
        client = earlier
    if isinstance(client, IPv6Address):  # One subscriber has a whole /64.
        return str(IPv6Network((int(client), 64), strict=False))
    return str(client or "")


def is_proxy(address: Address | None, proxies_passed: int, proxies: Proxies) -> bool:
    if isinstance(proxies, int):
        return proxies_passed < proxies
    return address is not None and any(address in network for network in proxies)


def address_of(text: str) -> Address | None:
    if with_port := WITH_PORT.fullmatch(text):
        text = with_port[1] or with_port[2]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address
