"""Making an employer's text fit to publish: safe markup, and no address or id that leads past our own redirect."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from sources.facts.addresses import REMOVED, letters_of, without_addresses
from sources.facts.sanitising import safe_html

# What can stand inside a word without a reader seeing a gap: emphasis, and characters that show nothing.
INLINE_TAG = re.compile(r"</?(?:b|strong|i|em|u|s|sub|sup|code)>|[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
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


def public_html(description: str, private_tokens: Sequence[str] = (), employer: str = "") -> str:
    # Links and spans are dropped first, so an address that markup had split is seen whole.
    safe = safe_html(description)
    styled = redacted(safe, private_tokens, employer)
    if not INLINE_TAG.search(safe):
        return styled
    unstyled = redacted(INLINE_TAG.sub("", safe), private_tokens, employer)
    # Where emphasis splits an address or an id, the emphasis has to go.
    return styled if INLINE_TAG.sub("", styled) == unstyled else unstyled


def public_text(description: str, private_tokens: Sequence[str], employer: str = "") -> str:
    """The words of `public_html`, without those that stand for what was removed."""
    unstyled = redacted(INLINE_TAG.sub("", safe_html(description)), private_tokens, employer)
    text = html.unescape(ANY_TAG.sub(" ", unstyled))
    return text.replace(REMOVED, " ").replace(ID_REMOVED, " ")


def redacted(safe: str, private_tokens: Sequence[str], employer: str) -> str:
    escaped_tokens = [html.escape(mark, quote=False) for mark in private_tokens]
    return without_private_tokens(without_addresses(safe, employer), escaped_tokens)
