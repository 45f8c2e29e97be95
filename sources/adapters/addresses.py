"""A pasted URL in parts, and the parts that never name a board."""

import re
from dataclasses import dataclass

from sources.facts.addresses import public_suffixes

LOCALE = re.compile(r"(?P<language>[a-z]{2})[-_](?P<region>[A-Za-z]{2}|Han[st]|\d{3})")
# In lower case a locale looks like a name such as `hi-fi`, so there it must be one of these.
LOWER_CASE_LOCALE = re.compile(r"en-(?:us|gb|ca|au|in|ie|nz|sg)|fr-ca|es-mx|pt-br|zh-(?:cn|tw)|ja-jp|ko-kr|(..)-\1")
VENDORS_OWN_HOSTS = {"www", "app", "api", "help", "support", "static", "cdn", "assets", "status", "docs", "developers"}
VENDORS_OWN_PATHS = {"api", "embed", "jobs", "static", "assets", "__assets__", "_next", "login"}
FILE_NAME = re.compile(r".*\.(?:txt|xml|ico|js|css|png|svg|html)")


@dataclass(frozen=True)
class Address:
    """A pasted URL: lower-case host, decoded path segments, and the first value of each parameter."""

    host: str
    path: tuple[str, ...]
    query: dict[str, str]

    def after(self, *prefix: str) -> str:
        """The segment that follows the given ones, if the path starts so."""
        size = len(prefix)
        return self.path[size] if self.path[:size] == prefix and len(self.path) > size else ""

    def match(self, path: re.Pattern[str]) -> re.Match[str] | None:
        """Match the whole path, without the slashes at its ends. A slash inside a segment stays escaped."""
        return path.fullmatch("/".join(segment.replace("/", "%2F") for segment in self.path))

    def is_on(self, *domains: str) -> bool:
        return any(f".{self.host}".endswith(f".{domain}") for domain in domains)

    def board_name(self, *, may_follow: tuple[str, ...] = ()) -> str:
        """The first segment that is no locale and none of `may_follow`, unless it is one of the vendor's own pages."""
        names = (segment for segment in self.path if segment not in may_follow and not is_locale(segment))
        name = next(names, "")
        return "" if name in VENDORS_OWN_PATHS or FILE_NAME.fullmatch(name) else name

    def below(self, *domains: str) -> str:
        """What stands before one of these domains in the host, unless it is the vendor's own site."""
        names = (self.host.removesuffix(f".{domain}") for domain in domains if self.host.endswith(f".{domain}"))
        return next((name for name in names if name not in VENDORS_OWN_HOSTS), "")


def is_locale(segment: str) -> bool:
    found = LOCALE.fullmatch(segment)
    if found and found["region"].islower():
        return bool(LOWER_CASE_LOCALE.fullmatch(segment.replace("_", "-")))
    return bool(found)


def registered_domain(host: str) -> str:
    """`acme.co.uk` for `apply.careers.acme.co.uk`."""
    return public_suffixes(host).privatesuffix(host) or ".".join(host.split(".")[-2:])


def site_name(host: str) -> str:
    return registered_domain(host).partition(".")[0]
