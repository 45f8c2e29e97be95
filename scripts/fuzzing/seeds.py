"""Valid inputs to start from. All are synthetic."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from openpyxl import Workbook

from ladder.simulator import Simulator
from ladder.simulator.board import Call
from ladder.simulator.catalog import VENDORS
from sources.adapters import ADAPTERS, recognise
from sources.adapters.types import Board, BrokenResponse, Request

FIXTURES = Path(__file__).parents[2] / "fixtures/adapters"
OLDER_SITE = recognise("https://career4.successfactors.com/career?company=acme")
SHEET = "xl/worksheets/sheet1.xml"
DESCRIPTIONS = [
    b"<h2>Summer 2027 intern</h2><p>Pay: $25.50 - $30 per hour, or EUR 45.000 a year. Apply by May 3, 2027.</p>",
    b"<ul><li>We do <b>not</b> sponsor a visa.</li><li>Pursuing a B.Sc or Ph.D, graduating in 2028.</li></ul>",
    b"<p>Hybrid, 3 days a week in Paris. Req ID: R1234. See <a href='https://acme.example/1'>jobs.acme.com/1</a></p>",
    b"<table><tr><td>Salary range</td><td>90k to 120k CAD</td></tr></table>0-2 years. Deadline 03/05/2027",
]
LABELS = [b"Software Intern (Summer 2027) - Req R1234", b"New York, NY; Remote - US or Paris / Z\xc3\xbcrich"]
QUERIES = [b'c++ OR "machine learning" -senior co-op', 'データ .net ph.d -"full stack"'.encode()]
LISTS = [
    b'Boards\nurl,company,vendor\nhttps://jobs.lever.co/a,"A, Inc.",\nacme.example/jobs,N/A,jsonld\n',
    b"# Boards\nhttps://jobs.lever.co/a\nboards.greenhouse.io/b\n",
    b'[{"url": "https://jobs.lever.co/a", "company_name": "A"}, {"url": "boards.greenhouse.io/b"}]',
]


def token_of(vendor: str) -> str:
    return "acme/wd5/Careers" if vendor == "workday" else "acme"


def careers_url(vendor: str) -> str:
    return VENDORS[vendor].careers_url(token_of(vendor))


def board_of(vendor: str) -> Board:
    return recognise(careers_url(vendor), vendor)


def answers() -> dict[str, list[bytes]]:
    """By vendor: its saved cases, and the simulator's first page and one detail page."""
    found = {}
    with Simulator() as simulator:
        for vendor, adapter in ADAPTERS.items():
            simulator.add(vendor, token_of(vendor)).fill(2)
            board = board_of(vendor)
            cases = sorted(path for path in FIXTURES.glob(f"{vendor}/*/*") if path.stem in ("page", "detail"))
            found[vendor] = [path.read_bytes() for path in cases]
            with suppress(BrokenResponse):  # The first request may be for a feed that the simulator does not have.
                page = answer_to(next(adapter.walk(board)), simulator)
                rows = adapter.read_page(board, page).rows
                found[vendor].append(page)
                if rows and (request := adapter.detail_request(board, rows[0].id, rows[0].ref)):
                    found[vendor].append(answer_to(request, simulator))
    found["jsonld"].append(b"<urlset><url><loc>https://acme.example/jobs/1</loc></url></urlset>")
    found["jsonld"].append(b"Sitemap: https://acme.example/sitemap.xml\nhttps://acme.example/jobs/1?id=2\n")
    return found


def answer_to(request: Request, simulator: Simulator) -> bytes:
    url = urlsplit(request.url)
    body = json.loads(request.body or "{}")
    call = Call(url.netloc, url.path, dict(parse_qsl(url.query)), body, dict(request.headers), 0)
    return simulator.route(call).body


def workbook_parts() -> dict[str, bytes]:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.append(["url", "company"])
    sheet.append(["Apply", "A"])
    sheet.append(['=HYPERLINK("https://jobs.lever.co/b", "Apply")', 3])
    sheet["A2"].hyperlink = "https://jobs.lever.co/a"
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
