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
ADDRESS = re.compile(
    # Each branch starts only at the edge of a word, so that a long word is read once.
    rf"(?<![a-z])(?:https?://|www\.){REST}"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    rf"|(?<![\w.-])(?:[\w-]++\.)++[a-z]{{2,}}+(?<!\.js)(?<!\.net)/{REST}",
    re.IGNORECASE,
)
REMOVED = "[address removed]"


def without_addresses(text: str) -> str:
    return ADDRESS.sub(REMOVED, text) if "." in text or "/" in text else text


def public_html(description: str) -> str:
    # Links and spans are dropped first, so an address that markup had split is seen whole.
    return without_addresses(CLEANER.clean(description))
