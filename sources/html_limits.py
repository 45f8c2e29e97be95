"""Limits on outside HTML, checked in one pass before any parser sees it.

A parser's time grows with the square of the depth, and of one tag's attributes. It also copies every formatting tag
that is left open into each later paragraph, so 77 KB of HTML can ask for gigabytes.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct


class TooComplex(ValueError):
    """Its message names the limit, in words that follow "it"."""


class Limits(Struct, frozen=True):
    characters: int
    text: int  # The characters outside its tags.
    tags: int
    copies: int  # Of tags and attributes, for formatting that is left open.
    depth: int = 256
    attributes: int = 256  # Of one tag.


DESCRIPTION = Limits(characters=250_000, text=100_000, tags=5_000, copies=50_000)
PAGE = Limits(characters=5_000_000, text=5_000_000, tags=20_000, copies=500_000)

# These follow the tokeniser of the HTML standard. Whatever is not closed runs to the end, so nothing is read twice.
SPACE = r"\t\n\f\r "
ATTRIBUTE = (
    rf"[^{SPACE}/>][^{SPACE}/>=]*+"
    rf"""(?:[{SPACE}]*+=[{SPACE}]*+(?:"[^"]*+"?|'[^']*+'?|[^{SPACE}>]*+))?+"""
)
ATTRIBUTES = re.compile(ATTRIBUTE)
TAG = rf"<(?P<slash>/?)(?P<name>[a-z][^{SPACE}/>]*+)(?P<attributes>(?:[{SPACE}/]++|{ATTRIBUTE})*+)>?"
COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(?!!doctype)[!?/][^>]*+>?"
TOKEN = re.compile(rf"{TAG}|(?P<comment>{COMMENT})|<!doctype[^<>]*+>", re.IGNORECASE | re.DOTALL | re.ASCII)
# What these hold is text, whatever it looks like.
RAW_TEXT_ENDS = {
    name: re.compile(rf"(?=</{name}[{SPACE}/>])|\Z", re.IGNORECASE | re.ASCII)
    for name in ("script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes")
}

# An image or a font that is written into an attribute or a style.
INLINE_FILE = re.compile(r"""data:(?<=["'(=]data:)[^\s,"'<>]{0,100}+,[^"'<>)]*+""")

FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
INLINE = FORMATTING | {"span", "sub", "sup"}
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
END_IS_OPTIONAL = {"p", "li", "dd", "dt", "option", "optgroup", "tr", "td", "th", "tbody", "thead", "tfoot", "colgroup"}
# A parser adds the attributes of a second one to the first.
SINGLE = {"html", "body"}
# A parser keeps this many formatting tags that are exactly alike.
MOST_ALIKE = 3
# An attribute's text costs as much to copy as a tag, for each so many characters.
CHARACTERS_PER_COPY = 200


class Token(Struct, frozen=True):
    html: str
    name: str = ""  # Text has none.
    closes: bool = False
    attributes: str = ""


def bounded(html: str, limits: Limits) -> str:
    """The same document, fit to hand to a parser, or TooComplex."""
    check(len(html), limits.characters, "characters")
    tally = Tally(limits)
    parts = []
    for token in tokens(html):
        tally.add(token)
        parts.append(token.html)
    return "".join(parts)


def cut_to_size(description: str) -> str:
    """Inline files go first, since they are never shown. One character too many shows that words may be missing."""
    return INLINE_FILE.sub("data:,", description)[: DESCRIPTION.characters + 1]


def check(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise TooComplex(f"has more than {limit:,} {what}")


def tokens(html: str) -> Iterator[Token]:
    """Tags and text, without comments. Each `<` that starts no tag is escaped, so no parser can find other tags."""
    done = 0
    while found := TOKEN.search(html, done):
        if found.start() > done:
            yield text_token(html[done : found.start()])
        done = found.end()
        if found["name"]:
            name = found["name"].lower()
            closes = bool(found["slash"])
            yield Token("<" + found[0][1:].replace("<", "&lt;"), name, closes, found["attributes"])
            has_content = not closes and not found[0].endswith("/>")  # An icon's `<title/>` has none.
            if name in RAW_TEXT_ENDS and has_content and (end := RAW_TEXT_ENDS[name].search(html, done)):
                # Scripts have no entities. In a string of JSON, this escape means the same.
                yield Token(html[done : end.start()].replace("<", r"\u003c" if name == "script" else "&lt;"))
                done = end.start()
        elif not found["comment"]:
            yield Token(found[0])
    yield text_token(html[done:])


def text_token(text: str) -> Token:
    return Token(text.replace("<", "&lt;"))


def count_attributes(tag: Token) -> int:
    return ATTRIBUTES.subn("", tag.attributes)[1] if tag.attributes else 0


class Tally:
    """What the tags so far would cost a parser."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.text = 0
        self.tags = 0
        self.copies = 0
        self.merged_attributes = 0
        self.ancestors: list[str] = []
        self.formatting = OpenFormatting()

    def add(self, token: Token) -> None:
        if token.name:
            self.add_tag(token)
        else:
            self.text += len(token.html)
            check(self.text, self.limits.text, "characters of text")

    def add_tag(self, tag: Token) -> None:
        self.tags += 1
        check(self.tags, self.limits.tags, "tags")
        attributes = count_attributes(tag)
        if tag.name in SINGLE:
            self.merged_attributes += attributes
        check(max(attributes, self.merged_attributes), self.limits.attributes, "attributes on one tag")
        self.nest(tag)
        check(len(self.ancestors), self.limits.depth, "levels of nested tags")
        self.formatting.add(tag, attributes)
        self.copies += self.formatting.cost
        if self.copies > self.limits.copies:
            raise TooComplex("leaves too many formatting tags open")

    def nest(self, tag: Token) -> None:
        if tag.name in VOID or tag.name in END_IS_OPTIONAL:
            return
        if not tag.closes:
            closes_itself = tag.html.endswith("/>") and "svg" in (tag.name, *self.ancestors)
            if not closes_itself:
                self.ancestors.append(tag.name)
        elif tag.name in self.ancestors:
            while self.ancestors.pop() != tag.name:
                pass


class OpenFormatting:
    """The formatting tags that a parser may still hold open.

    It ignores an end tag in many places, so one is believed only when nothing but tidy inline markup came before it.
    """

    def __init__(self) -> None:
        self.recent: list[tuple[Token, int]] = []
        self.left_open: Counter[str] = Counter()
        self.link_cost = 0
        self.cost = 0  # Of copying them all once.

    def add(self, tag: Token, attributes: int) -> None:
        if tag.name in INLINE and not tag.closes:
            self.recent.append((tag, 1 + attributes + len(tag.html) // CHARACTERS_PER_COPY))
        elif tag.closes and self.recent and self.recent[-1][0].name == tag.name:
            self.recent.pop()
        elif tag.name not in ("br", "img"):
            while self.recent:
                self.leave_open(*self.recent.pop())

    def leave_open(self, tag: Token, cost: int) -> None:
        if tag.name == "a":  # A link closes the one before it.
            self.cost += max(0, cost - self.link_cost)
            self.link_cost = max(cost, self.link_cost)
        elif tag.name in FORMATTING and self.left_open[tag.html] < MOST_ALIKE:
            self.left_open[tag.html] += 1
            self.cost += cost
