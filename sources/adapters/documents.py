"""Readers for XML and HTML. Like `values`, they are strict about the envelope and lenient about a field."""

import html
from collections.abc import Iterable
from datetime import datetime
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from selectolax.lexbor import LexborHTMLParser, LexborNode

from sources.adapters import values
from sources.adapters.types import BrokenResponse
from sources.text import markup, text


def xml(body: bytes, *roots: str) -> Element:
    """The root element, with namespaces dropped. Looking under the wrong root would find zero jobs."""
    try:
        root: Element = fromstring(body.lstrip())
    except (ParseError, ValueError, LookupError):
        raise BrokenResponse("malformed", "The answer is cut off or not XML.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in roots:
        raise BrokenResponse("malformed", f"The answer is <{text(root.tag)}>, not <{roots[0]}>.")
    return root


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
    return LexborHTMLParser(body, encoding=True)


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
