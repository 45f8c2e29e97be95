"""Checking what an operator gives for the site's settings. Each reader gives columns of `SiteSettings`."""

import hashlib
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import filetype
from defusedxml import DefusedXmlException, ElementTree
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from publicsuffixlist import PublicSuffixList

from api.colours import read_colour
from api.models import SiteSettings
from sources.errors import Refusal
from sources.text import markup, text

Columns = dict[str, Any]

LONGEST = {"name": 80, "tagline": 200, "contact": 200, "about": 20_000}
MOST_ORIGINS = 20
LARGEST_LOGO = 2**20
LOGO_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/avif")
SVG_ROOT = "{http://www.w3.org/2000/svg}svg"
HOST = re.compile(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*")
DEFAULT_PORTS = {"http": 80, "https": 443}


def check_length(name: str, value: str) -> None:
    if len(value) > LONGEST[name]:
        raise Refusal(f"The {name} may have at most {LONGEST[name]:,} characters.")


def read_line(name: str, typed: str) -> Columns:
    line = text(typed)
    check_length(name, line)
    return {name: line or getattr(SiteSettings(), name)}


def read_about(typed: str) -> Columns:
    about = markup(typed).replace("\r\n", "\n")
    check_length("about", about)
    return {"about": about}


def read_site_colour(typed: str) -> Columns:
    written = text(typed)
    return {"colour": read_colour(written) if written else ""}


def read_origins(typed: str) -> Columns:
    written = re.findall(r"[^\s,]+", typed)
    if len(written) > MOST_ORIGINS:
        raise Refusal(f"Name at most {MOST_ORIGINS} origins.")
    return {"embed_origins": list(dict.fromkeys(map(read_origin, written)))}


def read_origin(written: str) -> str:
    """The origin of an address, or of a bare host over https. It goes into a header, so nothing else gets through."""
    wrong = Refusal(f"{written[:60]!r} is no origin. Write one like https://careers.example.edu.")
    try:
        address = urlsplit(written if "://" in written else f"https://{written}")
        host = (address.hostname or "").encode("idna").decode()
        port = address.port
    except ValueError:
        raise wrong from None
    if address.scheme not in DEFAULT_PORTS or address.username is not None or not HOST.fullmatch(host):
        raise wrong
    if host.startswith("*.") and PublicSuffixList().is_public(host.removeprefix("*.")):
        raise Refusal(f"Anyone can have a site under {host}. Name your own domain.")
    is_usual_port = port in (None, DEFAULT_PORTS[address.scheme])
    return f"{address.scheme}://{host}" if is_usual_port else f"{address.scheme}://{host}:{port}"


def read_logo_address(typed: str) -> Columns:
    """An image on another site, or no logo."""
    address = iri_to_uri(text(typed))
    if address and not (address.startswith("https://") and "*" not in read_origin(address)):
        raise Refusal("A logo must be an image file, or the https address of one.")
    return {"logo": address, "logo_type": "", "logo_bytes": b""}


def read_logo_file(content: bytes) -> Columns:
    if len(content) > LARGEST_LOGO:
        raise Refusal("A logo may have at most 1 MB.")
    media_type = filetype.guess_mime(content) or svg_type(content)
    if media_type not in (*LOGO_TYPES, "image/svg+xml"):
        raise Refusal("A logo must be a PNG, JPEG, GIF, WebP, AVIF or SVG image.")
    # Browsers keep it for long, so each image has an address of its own.
    address = reverse("logo", query={"v": hashlib.sha256(content).hexdigest()[:12]})
    return {"logo": address, "logo_type": media_type, "logo_bytes": content}


def svg_type(content: bytes) -> str | None:
    try:
        root = ElementTree.fromstring(content)
    except DefusedXmlException:
        raise Refusal("That SVG file declares entities. Save it as plain SVG, or as PNG.") from None
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    return "image/svg+xml" if root.tag == SVG_ROOT else None


READERS: dict[str, Callable[[str], Columns]] = {
    "name": partial(read_line, "name"),
    "tagline": partial(read_line, "tagline"),
    "about": read_about,
    "contact": partial(read_line, "contact"),
    "logo": read_logo_address,
    "colour": read_site_colour,
    "embed_origins": read_origins,
}
