"""Each parser, with what must hold whatever it is given. It may refuse an input only with its own kind of error."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec

from api.search.words import syntax, variants
from identity import keys
from jobs import words
from scripts.fuzzing import seeds
from sources.adapters import ADAPTERS, UnreadableUrl, UnsupportedUrl, links, recognise
from sources.adapters.clues import board_on
from sources.adapters.types import Board, BrokenResponse, Place, Posting
from sources.company_names import employer_name
from sources.errors import Refusal
from sources.facts.description import private_tokens_of, public_html, public_label, public_text
from sources.facts.sanitising import TAGS
from sources.facts.summary import findings_of
from sources.registry import identity_of, read_entry
from sources.source_list import read_source_list
from sources.text import markup, text

PRIVATE_TOKENS = sorted(private_tokens_of("40012", ["R1234", "7"], "acme-labs", ["Acme"]))
PHRASE = r"'[^'\\\s]+'(?: <-> '[^'\\\s]+')*"
ALTERNATIVES = rf"{PHRASE}(?: \| {PHRASE})*"


@dataclass(frozen=True)
class Target:
    seeds: list[bytes]
    check: Callable[[bytes], None]


def all_targets() -> dict[str, Target]:
    parts = seeds.workbook_parts()
    urls = [seeds.careers_url(vendor).encode() for vendor in ADAPTERS]
    answers = seeds.answers()
    return {
        **{vendor: Target(answers[vendor], partial(check_answer, seeds.board_of(vendor))) for vendor in answers},
        "older-successfactors": Target(answers["successfactors"], partial(check_answer, seeds.OLDER_SITE)),
        "address": Target(urls, check_address),
        "careers-page": Target([b'<a href="%s">Jobs</a>' % url for url in urls], check_careers_page),
        "list": Target(seeds.LISTS, check_list),
        "workbook": Target([parts[seeds.SHEET]], partial(check_sheet, parts)),
        "query": Target(seeds.QUERIES, check_query),
        "description": Target(seeds.DESCRIPTIONS, check_description),
        "label": Target(seeds.LABELS, check_label),
    }


def decoded(data: bytes) -> str:
    return data.decode(errors="replace")


def check_storable(value: object) -> None:
    """The encoder refuses half a character, and PostgreSQL a NUL."""
    assert b"\\u0000" not in msgspec.json.encode(value).replace(b"\\\\", b"")


def check_answer(board: Board, body: bytes) -> None:
    adapter = ADAPTERS[board.vendor]
    adapter.is_gone(404, body)
    adapter.diagnose(400, body, "")
    with suppress(BrokenResponse):
        check_posting(adapter.read_detail(board, body))
    with suppress(BrokenResponse):
        page = adapter.read_page(board, body)
        msgspec.msgpack.encode(page.outline())
        check_storable(page)
        for row in page.rows[:3]:
            adapter.detail_request(board, row.id, row.ref)
            check_posting(row.posting or Posting())


def check_posting(posting: Posting) -> None:
    check_storable(posting)
    check_storable(findings_of(posting))
    keys.text_key(posting.description)
    keys.requisition_key(posting.requisition)
    shown = public_html(posting.description, PRIVATE_TOKENS)
    assert set(re.findall(r"</?([^>]*)>", shown)) <= TAGS
    check_storable(words.vector([(public_text(posting.description, PRIVATE_TOKENS), "")]))


def check_description(data: bytes) -> None:
    check_posting(Posting(title="Intern", description=markup(decoded(data))))


def check_label(data: bytes) -> None:
    label = text(decoded(data))
    place = Place(label, city=label, region=label, country=label)
    check_posting(Posting(title=label, requisition=label, employment_type=label, places=(Place(label), place)))
    public_label(label, PRIVATE_TOKENS)


def check_address(data: bytes) -> None:
    url = decoded(data)
    if link := links.resolve("https://acme.example/jobs", url):
        links.is_posting(link, "https://acme.example/jobs")
        check_storable(links.posting_id(link))
    for vendor in ("", *ADAPTERS):
        with suppress(UnreadableUrl, UnsupportedUrl):
            board = recognise(url, vendor)
            check_storable([board, identity_of(board)])
            adapter = ADAPTERS[board.vendor]
            assert next(adapter.walk(board)).host
            assert identity_of(recognise(adapter.careers_url(board), board.vendor)) == identity_of(board)


def check_careers_page(body: bytes) -> None:
    check_storable(board_on("https://acme.example/jobs", body))


def check_list(data: bytes) -> None:
    with suppress(Refusal):
        for entry in read_source_list(io.BytesIO(data))[:3]:
            read_entry(entry)
            check_storable(employer_name(entry.company))


def check_sheet(parts: dict[str, bytes], sheet: bytes) -> None:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in (parts | {seeds.SHEET: sheet}).items():
            archive.writestr(name, content)
    check_list(file.getvalue())


def check_query(data: bytes) -> None:
    for piece in syntax.pieces_of(decoded(data)):
        tsquery = words.tsquery([piece.text, *variants.variants_of(piece.text)])
        check_storable(tsquery)
        assert re.fullmatch(ALTERNATIVES, tsquery)
