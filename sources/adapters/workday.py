"""Workday CXS: addresses, rows and details. A token is `tenant/data centre/site`."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import values
from sources.adapters.addresses import FILE_NAME, Address, is_locale
from sources.adapters.base import Adapter, titled
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BrokenResponse, Facet, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.adapters.workday_paging import WorkdayWalk, is_single_valued
from sources.text import markup, text

OWN_HOST = re.compile(r"(?P<tenant>[a-z0-9_-]+)\.(?P<centre>wd\d+)\.myworkdayjobs\.com")
SHARED_HOST = re.compile(r"(?P<centre>wd\d+)\.myworkdaysite\.com")
LOCALE = re.compile(r"[a-z]{2}(-[a-z]{2,4})?", re.IGNORECASE)
NAME = re.compile(r"[\w.-]+")
PLACE_SUMMARY = re.compile(r"\d+ \w+")  # "3 Locations", in any language.
DIGIT = re.compile(r"\d")


class Workday(Adapter):
    vendor = "workday"
    version = 1
    rate = 2
    shared_rate = 10
    throttle_seconds = 900
    needs_details = True

    def recognise(self, address: Address) -> Board | None:
        own = OWN_HOST.fullmatch(address.host)
        host = own or SHARED_HOST.fullmatch(address.host)
        if not host:
            return None
        path = without_locale(address.path)
        if path[:2] == ("wday", "cxs"):
            names = path[2:4]
        elif own:
            names = (own["tenant"], *path[:1])
        else:
            names = path[1:3] if path[:1] == ("recruiting",) else ()
        if len(names) != 2 or not all(map(NAME.fullmatch, names)):
            return None
        tenant, site = names
        if site in ("job", "wday") or FILE_NAME.fullmatch(site):
            return None
        # An underscore in a host name fails the certificate check.
        return Board(self.vendor, f"{tenant.lower()}/{host['centre']}/{site}", address.host.replace("_", "-"))

    def key(self, board: Board) -> str:
        tenant, _, rest = board.token.casefold().partition("/")
        return f"{tenant.replace('_', '-')}/{rest}"

    def employer_hint(self, board: Board) -> str:
        return board.token.partition("/")[0]

    def careers_url(self, board: Board) -> str:
        return site_url(board)

    def public_url(self, board: Board) -> str:
        return f"{site_url(board)}/"  # An employer bars a site with `Disallow: /Site/`.

    def limit_group(self, host: str) -> str:
        known = OWN_HOST.fullmatch(host) or SHARED_HOST.fullmatch(host)
        return f"Workday {known['centre']}" if known else host

    def is_throttled(self, status: int, body: bytes) -> bool:
        # A 403 with an error code is the site's own answer. One without comes from the edge in front of it.
        return status == 429 or (status == 403 and not values.error_document(body).get("errorCode"))

    def walk(self, board: Board) -> Walk:
        first_try = WorkdayWalk(board, f"{api_url(board)}/jobs")
        try:
            return (yield from first_try.run())
        except BrokenResponse as error:
            # A hyphen in the host can stand for an underscore in the tenant, and the wrong one gives 422.
            tenant, _, rest = board.token.partition("/")
            if error.status != 422 or "-" not in tenant or first_try.answered:
                raise
        board = Board(board.vendor, f"{tenant.replace('-', '_')}/{rest}", board.host)
        return (yield from WorkdayWalk(board, f"{api_url(board)}/jobs").run())

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "jobPostings")
        page = read_rows(jobs, lambda job: read_row(board, job))
        page.total = values.count(document.get("total"))
        page.facets = tuple(read_facets(document.get("facets")))
        if page.rows and all(row.names for row in page.rows):
            page.doubt = "A page holds nothing but stubs."
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(api_url(board) + quote(ref, safe="/%"))

    def read_detail(self, board: Board, body: bytes) -> Posting:
        info = mapping(mapping(values.load(body)).get("jobPostingInfo"))
        requisition_place = mapping(info.get("jobRequisitionLocation"))
        primary = text(info.get("location"))
        # The code belongs to the requisition's place, which need not be the posting's.
        same_place = text(requisition_place.get("descriptor")) == primary
        code = text(mapping(requisition_place.get("country")).get("alpha2Code")) if same_place else ""
        country = text(mapping(info.get("country")).get("descriptor"))
        others = [Place(text(name)) for name in values.sequence(info.get("additionalLocations"))]
        posting = Posting(
            title=text(info.get("title")),
            requisition=values.identifier(info.get("jobReqId")),
            employment_type=text(info.get("timeType")),
            workplace=text(info.get("remoteType")),
            places=values.places([Place(primary, country=country, country_code=code), *others]),
            posted_at=values.moment(info.get("startDate")),
            deadline=values.day(info.get("endDate")),
            description=markup(info.get("jobDescription")),
        )
        return titled(posting)

    def is_gone(self, status: int, body: bytes) -> bool:
        return (status, values.error_document(body).get("errorCode")) in [(404, "S21"), (403, "S22")]

    def diagnose(self, status: int, body: bytes, location: str) -> tuple[str, str]:
        if "/maintenance-page" in location or "/wday/drs/outage" in location:
            return "maintenance", "Workday is down for maintenance."
        if status == 422:
            return (
                "not_found",
                "The tenant is not in this data centre, or Workday is in maintenance (HTTP 422).",
            )
        if status == 403 and values.error_document(body).get("errorCode") == "S22":
            return "login_required", "The site now needs a login (HTTP 403)."
        return super().diagnose(status, body, location)


def without_locale(path: tuple[str, ...]) -> tuple[str, ...]:
    """Drop a leading locale. A site can have a two-letter name too, so look at what follows."""
    if len(path) == 1:
        return () if is_locale(path[0]) else path
    if path and LOCALE.fullmatch(path[0]) and path[1] not in ("job", "details"):
        return path[1:]
    return path


def api_url(board: Board) -> str:
    tenant, _, site = board.token.split("/")
    return f"https://{board.host}/wday/cxs/{quote(tenant)}/{quote(site)}"


def site_url(board: Board) -> str:
    tenant, _, site = board.token.split("/")
    prefix = f"/recruiting/{quote(tenant)}" if SHARED_HOST.fullmatch(board.host) else ""
    return f"https://{board.host}{prefix}/{quote(site)}"


def read_row(board: Board, job: Json) -> Row:
    bullets = [values.identifier(bullet) for bullet in values.sequence(job.get("bulletFields"))]
    path = text(job.get("externalPath"))
    if not path.startswith("/") or "/../" in path:
        names = tuple(bullet for bullet in bullets if DIGIT.search(bullet))
        return Row("\n".join(["stub", *names]) if names else "", names=names)
    posting_id, requisition = read_id(path, bullets)
    place = text(job.get("locationsText"))
    # `postedOn` is left out: it is relative to today.
    posting = Posting(
        title=text(job.get("title")),
        url=site_url(board) + quote(path, safe="/%"),
        requisition=requisition,
        employment_type=text(job.get("timeType")),
        workplace=text(job.get("remoteType")),
        places=values.places([] if PLACE_SUMMARY.fullmatch(place) else [Place(place)]),
    )
    return Row.of(values.identifier(posting_id), posting, ref=path)


def read_id(path: str, bullets: list[str]) -> tuple[str, str]:
    """The path's requisition tail with any copy number, and the requisition. The rest changes with the title."""
    slug = path.rpartition("/")[2]
    stem, _, copy = slug.rpartition("-")
    for bullet in sorted(filter(None, bullets), key=len, reverse=True):
        if slug.endswith(f"_{bullet}"):
            return bullet, bullet
        if copy.isdigit() and stem.endswith(f"_{bullet}"):
            return f"{bullet}-{copy}", bullet
    # Workday turns a title's punctuation into hyphens, so later underscores belong to the requisition.
    # Cutting at the last one would give `REQ_7` and `JOB_7` one id.
    return slug.partition("_")[2] or slug, ""


def read_facets(entries: object) -> Iterator[Facet]:
    for entry in mappings(entries):
        options = mappings(entry.get("values"))
        yield from read_facets([option for option in options if "facetParameter" in option])
        counts = {text(option.get("id")): values.count(option.get("count")) or 0 for option in options}
        counts = {key: size for key, size in counts.items() if key and size}
        if counts and (name := text(entry.get("facetParameter"))):
            facet = Facet(name, counts)
            labels = {text(option.get("id")): text(option.get("descriptor")) for option in options}
            yield replace(facet, labels={key: labels[key] for key in counts}) if is_single_valued(facet) else facet
