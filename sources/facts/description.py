"""Making an employer's text fit to publish: safe markup, and no address or id that leads past our own redirect."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import nh3

from sources.facts.words import fold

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
HINT = re.compile(r"[.:](?:(?<=\.)[^\s<>]|//)")
COMMON_ENDINGS = {
    *("com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "io", "ai", "co", "app", "dev"),
    *("jobs", "careers", "example", "uk", "de", "fr", "eu", "ca", "nl", "ch", "au"),
    *("tech", "xyz", "cloud", "in", "us", "jp", "cn", "sg", "nz", "br", "mx", "es", "pl", "se", "dk", "fi", "ie"),
}
FILE_ENDINGS = {"js", "ts", "py", "rb", "sh", "md"}
TECHNOLOGIES = {"asp.net", "ado.net", "vb.net", "ml.net", "socket.io"}
REMOVED = "[address removed]"
INLINE_TAG = re.compile(r"</?(?:b|strong|i|em|u|s|sub|sup|code)>")
ANY_TAG = re.compile(r"<[^<>]*>")

ID_REMOVED = "[id removed]"
# The first character of a mark says where it is removed.
ANYWHERE, AS_SPELT, LABELLED = "*", "=", "#"
ID_LABEL = (
    r"(?:\b(?:id|req|requisition|ref|reference|job|posting|code|number|no)\b\.?|#)(?:[\s:#-]|&nbsp;|<[^<>]*>){0,8}"
)
YEARS = re.compile(r"(?:(?:fy|spring|summer|fall|winter)[-_]?)?20\d\d(?:[-/](?:20)?\d\d)?", re.IGNORECASE)
NAME_OF_A_SITE = re.compile(r"[\d_]|[a-z][A-Z]")
ORDINARY_TOKENS = {
    *("career", "careers", "campus", "external", "global", "graduate", "graduates", "intern", "interns"),
    *("internship", "internships", "students", "university", "engineering", "general", "talent", "recruiting"),
}
LEFT_BEHIND = re.compile(
    rf"[(\[]\s*(?:{ID_LABEL}){{0,2}}\0\s*[)\]]|[-–—|,:/]?\s*(?:{ID_LABEL}){{0,2}}\0", re.IGNORECASE
)


def without_addresses(text: str) -> str:
    """An address holds no space, so only the few words that hold a hint of one are read closely."""
    parts, done = [], 0
    while hint := HINT.search(text, done):
        start, end = max(done, text.rfind(" ", done, hint.start())), text.find(" ", hint.start())
        end = len(text) if end < 0 else end
        parts += [text[done:start], CANDIDATE.sub(replacement, text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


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
    if host.islower() and ending in country_endings():
        return True
    # Any other ending is believed only in lower case, and with more of an address round it.
    return ending.isalpha() and ending.islower() and len(ending) > 1 and (bool(path) or len(names) > 1)


@cache
def country_endings() -> frozenset[str]:
    import pycountry  # Slow to import, and every command imports the rules.

    return frozenset(country.alpha_2.lower() for country in pycountry.countries)


def private_tokens_of(posting_id: str, requisitions: Iterable[str], token: str, employers: Iterable[str]) -> set[str]:
    """What would lead a reader to the board, each with the rule that tells it from the employer's own words."""
    private_tokens = {id_token(one) for one in (posting_id, *requisitions) if one}
    if posting_id.isalpha() and len(posting_id) >= 8:
        private_tokens.add(AS_SPELT + posting_id)
    return private_tokens | board_tokens(token, tuple(employers))


@lru_cache(1024)
def board_tokens(token: str, employers: tuple[str, ...]) -> frozenset[str]:
    private_tokens, names = set(), [letters_of(name) for name in employers]
    first, *rest = token.removeprefix("eu/").split("/")
    for part in (token, first, *filter(NAME_OF_A_SITE.search, rest)):
        is_name = any(letters_of(part) in name for name in names)
        if len(part) >= 5 and not is_name and part.lower() not in ORDINARY_TOKENS:
            # A token of letters alone can be a brand, which prose writes with a capital.
            private_tokens.add(
                AS_SPELT + part if part.isalpha() else id_token(part) if part.isdecimal() else ANYWHERE + part
            )
    return frozenset(private_tokens)


def id_token(value: str) -> str:
    """A short number, a year or a word such as "Evergreen" is an id only where the text calls it one."""
    is_code = len(value) >= (5 if value.isdecimal() else 4) and any(map(str.isdecimal, value))
    is_prose = YEARS.fullmatch(value) or (" " in value and not re.search(r"\d{5}", value))
    return (ANYWHERE if is_code and not is_prose else LABELLED) + value


def letters_of(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def private_tokens_in(text: str, private_tokens: Sequence[str]) -> list[str]:
    """Those that the text may hold."""
    lowered = text.lower()
    return [mark for mark in private_tokens if mark[1:].lower() in lowered]


def without_private_tokens(text: str, private_tokens: Sequence[str], stand_in: str = ID_REMOVED) -> str:
    for mark in sorted(private_tokens_in(text, private_tokens), key=len, reverse=True):
        rule, value = mark[0], re.escape(mark[1:])
        label = ID_LABEL if rule == LABELLED else ""
        # Never a part of a longer word, of a tag or of an entity. A number is never a sum or a part of one.
        edge = r"(?<![\d$€£¥])(?<!\d[.,])" if mark[1:].isdecimal() else r"(?<![a-zA-Z\d<&])(?<!</)"
        end = r"(?!\d|[.,]\d|[%+])" if mark[1:].isdecimal() else r"(?![a-zA-Z\d])"
        text = re.sub(f"({label}){edge}{value}{end}", rf"\g<1>{stand_in}", text, flags=0 if rule == AS_SPELT else re.I)
    return text


def public_label(label: str, private_tokens: Sequence[str]) -> str:
    """A title or the like, which reads as if the id had never been in it: "Intern (Req R123)" is "Intern"."""
    marked = without_private_tokens(label, private_tokens, "\0")
    if marked == label:
        return label
    return " ".join(LEFT_BEHIND.sub(" ", marked).split()).strip("-–—|,:/ ") or ID_REMOVED


def public_html(description: str, private_tokens: Sequence[str] = ()) -> str:
    # Links and spans are dropped first, so an address that markup had split is seen whole.
    safe = CLEANER.clean(description)
    styled, unstyled = redacted(safe, private_tokens), redacted(INLINE_TAG.sub("", safe), private_tokens)
    # Where emphasis splits an address or an id, the emphasis has to go.
    return styled if INLINE_TAG.sub("", styled) == unstyled else unstyled


def public_text(description: str, private_tokens: Sequence[str]) -> str:
    """The words of `public_html`, without those that stand for what was removed."""
    text = html.unescape(ANY_TAG.sub(" ", redacted(INLINE_TAG.sub("", CLEANER.clean(description)), private_tokens)))
    return text.replace(REMOVED, " ").replace(ID_REMOVED, " ")


def redacted(safe: str, private_tokens: Sequence[str]) -> str:
    return without_private_tokens(without_addresses(safe), [html.escape(mark, quote=False) for mark in private_tokens])
