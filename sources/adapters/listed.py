"""Jobs that staff or a list give us. No board is walked: Ladder stores their rows as a page, and reads that."""

import html
import re
from datetime import date, datetime
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from msgspec import Struct

from sources.adapters.addresses import Address
from sources.adapters.base import Adapter
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Row, Walk

LIST = "list"
SENIORITY = {"internship": "internship", "new_grad": "entry_level"}
# Nearly every posting's address is of this form, which has nothing to decode or sort.
PLAIN_ADDRESS = re.compile(r"https?://([a-z0-9.-]+)(/[\w./%~-]*)?(?:\?([\w-]+)=([\w.-]+))?", re.ASCII)
# Parameters that say who sent a visitor, and not which job is meant.
TRACKING = re.compile(r"utm_.*|ref|src|source|gh_src|lever-(?:source|origin).*|trk|fbclid|gclid", re.IGNORECASE)
HTML_TAG = re.compile(r"</?(?:p|br|ul|ol|li|div|h[1-6]|b|strong|em|i|a)(?:\s[^<>]*)?/?>", re.IGNORECASE)


class JobDetails(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One job as a person or a list gave it. It is stored as JSON, so renaming a field needs a migration."""

    company: str
    title: str
    url: str
    locations: tuple[str, ...] = ()
    description: str = ""  # Plain text or HTML.
    level: str = ""  # A key of SENIORITY.
    department: str = ""
    employment_type: str = ""
    work_mode: str = ""
    terms: str = ""
    pay: str = ""
    sponsorship: str = ""
    posted_at: datetime | None = None
    deadline: date | None = None
    until: date | None = None  # Its last day on the site.


class ListRow(Struct):
    id: str
    origin: str  # Who entered it, or where it stood in its file.
    details: JobDetails


class Listed(Adapter):
    """It is no vendor, and so not in ADAPTERS. A followed list is fetched at its pace."""

    vendor = LIST
    version = 1
    rate = 1
    accept = "*/*"

    def recognise(self, address: Address) -> None:
        return None

    def careers_url(self, board: Board) -> str:
        return ""

    def walk(self, board: Board) -> Walk:
        raise BrokenResponse("not_a_board", "Its jobs come from staff or from a list, so there is no board to scan.")

    def read_page(self, board: Board, body: bytes) -> Page:
        listed = msgspec.json.decode(body, type=list[ListRow])
        rows = [Row.of(one.id, posting_of(one.details)) for one in listed]
        for index, row in enumerate(rows):
            row.index = index
        return Page(rows, received=len(rows))


def posting_of(details: JobDetails) -> Posting:
    return Posting(
        title=details.title,
        url=details.url,
        department=details.department,
        employment_type=details.employment_type,
        seniority=SENIORITY.get(details.level, ""),
        workplace=details.work_mode,
        places=tuple(map(Place, details.locations)),
        posted_at=details.posted_at,
        deadline=details.deadline,
        description=description_of(details),
    )


def description_of(details: JobDetails) -> str:
    """Terms, pay and sponsorship join the description, where the fact rules read such words."""
    labelled = {"Term: ": details.terms, "Pay: ": details.pay, "": details.sponsorship}
    extras = "".join(paragraph(label + value) for label, value in labelled.items() if value)
    if HTML_TAG.search(details.description):
        return details.description + extras
    return "".join(paragraph(part) for part in details.description.split("\n\n") if part.strip()) + extras


def paragraph(words: str) -> str:
    lines = (html.escape(line, quote=False) for line in words.strip().splitlines())
    return f"<p>{'<br>'.join(lines)}</p>"


def address_key(url: str) -> str:
    """Equal for the spellings of one page's address."""
    if plain := PLAIN_ADDRESS.fullmatch(url):
        host, path, name, value = plain.groups("")
        kept = f"{name}={value}" if name and not TRACKING.fullmatch(name) else ""
        return f"{host.removeprefix('www.')}{path.rstrip('/')}?{kept}#"
    return parsed_address_key(url)


def parsed_address_key(url: str) -> str:
    parts = urlsplit(url)
    query = sorted(pair for pair in parse_qsl(parts.query) if not TRACKING.fullmatch(pair[0]))
    host = (parts.hostname or "").removeprefix("www.")
    # Some sites keep the posting's id in the fragment.
    return f"{host}{parts.path.rstrip('/')}?{urlencode(query)}#{parts.fragment}"
