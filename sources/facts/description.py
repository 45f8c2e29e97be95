"""Making an employer's text fit to publish: safe markup, and no address that leads past our own redirect."""

import re

import nh3

TAGS = {
    *("p", "div", "br", "hr", "blockquote", "pre", "code", "ul", "ol", "li", "dl", "dt", "dd"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "b", "strong", "i", "em", "u", "s", "sub", "sup"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}
CLEANER = nh3.Cleaner(tags=TAGS, attributes={"*": set()}, link_rel=None)
REST = r"(?:(?!&nbsp;)[^\s<>])*(?<![.,;:!?)\"'])"
# Each branch starts only at the edge of a word, so that a long word is read once.
CANDIDATE = re.compile(
    rf"(?<![a-z])(?:https?://|www\.){REST}"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    rf"|(?<![\w-])(?<![\w-]\.)(?P<host>[\w-]++(?:\.[\w-]++)++)(?P<path>(?:/|\?(?=\w)){REST})?",
    re.IGNORECASE,
)
COMMON_ENDINGS = {
    *("com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "io", "ai", "co", "app", "dev"),
    *("jobs", "careers", "example", "uk", "de", "fr", "eu", "ca", "nl", "ch", "au"),
}
FILE_ENDINGS = {"js", "ts", "py", "rb", "sh", "md"}
TECHNOLOGIES = {"asp.net", "ado.net", "vb.net", "ml.net", "socket.io"}
REMOVED = "[address removed]"


def without_addresses(text: str) -> str:
    return CANDIDATE.sub(replacement, text) if "." in text or "/" in text else text


def replacement(found: re.Match[str]) -> str:
    host, path = found["host"], found["path"] or ""
    if host is None or is_address(host, path):
        return REMOVED
    return host + path[:1] + CANDIDATE.sub(replacement, path[1:]) if 0 < len(path) < 100 else found[0]


def is_address(host: str, path: str) -> bool:
    """Tell `acme.com` and `Acme.de/jobs` from `Node.js/React`, `B.Tech/M.Tech` and a brand such as `Acme.com`."""
    *names, ending = host.split(".")
    if host.lower() in TECHNOLOGIES or ending.lower() in FILE_ENDINGS:
        return False
    if max(map(len, names)) < 2:  # Initials, as in a degree.
        return host.islower() and ending in COMMON_ENDINGS
    if ending.lower() in COMMON_ENDINGS:
        return bool(path) or len(names) > 1 or host.islower()
    # Any other ending is believed only in lower case, and with more of an address round it.
    return ending.isalpha() and ending.islower() and len(ending) > 1 and (bool(path) or len(names) > 1)


def public_html(description: str) -> str:
    # Links and spans are dropped first, so an address that markup had split is seen whole.
    return without_addresses(CLEANER.clean(description))
