"""Readers for XML and HTML. Like `values`, they are strict about the envelope and lenient about a field."""

import html
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import iterparse
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from sources import html_limits
from sources.adapters import values
from sources.adapters.types import BrokenResponse, Incomplete
from sources.html_limits import PAGE, TooComplex
from sources.text import markup, text, unescape

MAX_ELEMENTS = 1_000_000
# Even a page that is read without its nesting has no more, in its scripts and comments too.
MAX_BRACKETS = 300_000


def xml(body: bytes, *roots: str) -> Element:
    """The root element, with namespaces dropped. Looking under the wrong root would find zero jobs."""
    try:
        root = read_tree(body.lstrip())
    except (ParseError, ValueError, LookupError):
        raise BrokenResponse("malformed", "The answer is cut off or not XML.") from None
    if root.tag not in roots:
        raise BrokenResponse("malformed", f"The answer is <{text(root.tag)}>, not <{roots[0]}>.")
    return root


def read_tree(body: bytes) -> Element:
    """It stops as soon as a limit is passed."""
    element: Element
    children = [0]  # Of each element that is open.
    elements = 0
    for event, element in iterparse(io.BytesIO(body), events=("start", "end")):
        if event == "end":
            children.pop()
            continue
        elements += 1
        children[-1] += 1
        values.check_size(elements, MAX_ELEMENTS, "elements")
        values.check_size(children[-1], values.MAX_ROWS, "rows")
        children.append(0)
        element.tag = element.tag.rpartition("}")[2]
    return element  # The root ends last.


def rss_items(root: Element) -> list[Element]:
    if root.find("channel") is None:
        raise BrokenResponse("malformed", "The feed has no channel.")
    return root.findall("channel/item")


def child(element: Element, path: str) -> str:
    return text(element.findtext(path))


def child_markup(element: Element, path: str) -> str:
    return markup(element.findtext(path))


def feed_moment(written: str) -> datetime | None:
    """ISO, RFC 2822, or `2026-08-27 12:50:16 UTC`."""
    try:
        return values.moment(written.removesuffix(" UTC")) or values.moment(parsedate_to_datetime(written).isoformat())
    except (ValueError, OverflowError):
        return None


def page(body: bytes) -> LexborHTMLParser:
    try:
        return parse_html(html_limits.bounded(decoded(body), PAGE))
    except TooComplex as error:
        raise Incomplete("too_large", f"The page {error}.") from None


def links_and_scripts(body: bytes) -> LexborHTMLParser:
    """A page with nothing else in it. With no nesting left, it can be read however tangled the page was."""
    return parse_html("".join(flat_parts(decoded(body))))


def flat_parts(document: str) -> Iterator[str]:
    in_script = False
    kept = 0
    for token in html_limits.tokens(document):
        if in_script and not token.name:
            yield token.html
        elif in_script:
            in_script = False
            yield "</script>"
        elif token.name in ("a", "link", "script") and not token.closes:
            kept += 1
            values.check_size(kept, values.MAX_ROWS, "links and scripts")
            values.check_size(html_limits.count_attributes(token), PAGE.attributes, "attributes on one tag")
            in_script = token.name == "script"
            yield token.html


def decoded(body: bytes) -> str:
    values.check_size(len(body), PAGE.characters, "bytes of HTML")
    values.check_size(body.count(b"<"), MAX_BRACKETS, "tags")
    return html_to_unicode(None, body)[1]


def parse_html(document: str) -> LexborHTMLParser:
    # Its events keep a `<select>` up to date, which takes time by the square of the options.
    return LexborHTMLParser(document, options=LexborDocumentOptions.WO_EVENTS)


def whole_page(body: bytes) -> LexborHTMLParser:
    """HTML parses however it ends, so a list must show its end to prove anything."""
    if b"</html>" not in body[-4096:].lower():
        raise BrokenResponse("malformed", "The page is cut off.")
    return page(body)


def words_in(node: LexborNode | LexborHTMLParser, selector: str) -> str:
    found = node.css_first(selector)
    return text(found.text(separator=" ")) if found else ""


def sections(parts: Iterable[tuple[str, str]]) -> str:
    """HTML from pairs of a heading, which may be empty, and its content."""
    return "".join(
        (f"<h3>{html.escape(heading)}</h3>" if heading else "") + content for heading, content in parts if content
    )


def paragraphs(plain: object) -> str:
    """HTML from plain text, with a paragraph for each line."""
    lines = (line.strip() for line in unescape(markup(plain)).splitlines())
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in lines if line)


def with_pay(description: str, pay: str) -> str:
    """Some vendors give pay as display text. It joins the description, where the rules read such text."""
    return f"{description}<p>Pay: {html.escape(pay)}</p>" if pay else description


def unescaped(content: object) -> str:
    """HTML that may have been entity-escaped, once or twice."""
    found = markup(content)
    for _ in range(2):
        if "<" not in found and ("&lt;" in found or "&amp;lt;" in found):
            found = LexborHTMLParser(found).text().strip()  # With no tags to drop, this only decodes the entities.
    return found
