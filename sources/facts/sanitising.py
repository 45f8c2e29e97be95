"""An employer's HTML as markup that is safe to show, at a cost that no employer can raise."""

import html

import nh3

from sources import html_limits
from sources.html_limits import DESCRIPTION, INLINE, TooComplex
from sources.text import unescape

TAGS = {
    *("p", "div", "br", "hr", "blockquote", "pre", "code", "ul", "ol", "li", "dl", "dt", "dd"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "b", "strong", "i", "em", "u", "s", "sub", "sup"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}
CLEANER = nh3.Cleaner(tags=TAGS, attributes={"*": set()}, link_rel=None)
# Checking costs more than sanitising. Most descriptions are too short, and have too few tags, to be costly.
SHORT = 16_000
# At each "&", and each sign from U+0080 to U+00BF, the sanitiser searches the rest of the paragraph again.
MAX_ESCAPES = 10_000
MAX_PLAIN_TEXT = 30_000


def safe_html(description: str) -> str:
    try:
        return CLEANER.clean(within_limits(description))
    except TooComplex:
        lines = plain_text(description).splitlines()
        return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in lines)


def why_plain(description: str) -> str:
    """A sentence for staff, if `safe_html` gives only this description's words."""
    try:
        within_limits(description)
    except TooComplex as error:
        if not plain_text(description):
            return f"Its description is empty, because it {error} and the part that was read holds no words."
        return f"Its description is shown as plain text, up to {MAX_PLAIN_TEXT:,} characters, because it {error}."
    return ""


def within_limits(description: str) -> str:
    if len(description) <= SHORT and description.count("<") - description.count("</") <= DESCRIPTION.depth:
        return description
    bounded = html_limits.bounded(description, DESCRIPTION)
    html_limits.check(bounded.count("&") + bounded.encode().count(b"\xc2"), MAX_ESCAPES, "entities and signs")
    return bounded


def plain_text(description: str) -> str:
    """Its words with a line for each paragraph, found without a parser."""
    parts = []
    is_code = False
    for token in html_limits.tokens(description[: DESCRIPTION.characters]):
        if token.name:
            is_code = token.name in ("script", "style") and not token.closes
            parts.append("" if token.name in INLINE else "\n")
        elif not is_code:
            parts.append(unescape(token.html).replace("\n", " "))
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return "\n".join(filter(None, lines))[:MAX_PLAIN_TEXT]
