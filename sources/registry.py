"""Adding boards, and finding them again by name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.text import slugify

from sources.adapters import ADAPTERS, UnreadableUrl, UnsupportedUrl, recognise
from sources.adapters.types import Board
from sources.adapters.values import text
from sources.errors import Refusal
from sources.facts.description import letters_of
from sources.locks import lock_name
from sources.models import Company, Source

MAX_NAME = 200


class Result(StrEnum):
    ADDED = "added"
    ALREADY_KNOWN = "already_known"
    UNSUPPORTED = "unsupported"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Entry:
    url: str
    company: str = ""
    vendor: str = ""  # For a board on the employer's own domain.


@dataclass(frozen=True)
class Addition:
    entry: Entry
    result: Result
    source: Source | None = None
    problem: str = ""


def count_results(additions: Iterable[Addition]) -> dict[str, int]:
    return dict(Counter(addition.result.replace("_", " ") for addition in additions))


def summarise(additions: Iterable[Addition]) -> str:
    return ", ".join(f"{number} {result}" for result, number in count_results(additions).items()) + "."


def identity_of(board: Board) -> tuple[str, str]:
    return board.vendor, ADAPTERS[board.vendor].key(board)


class Companies:
    """Gives one company for each name, whatever its case."""

    def __init__(self) -> None:
        known = Company.objects.select_related("merged_into").order_by(F("merged_into").asc(nulls_last=True))
        self.by_name = {company.name.casefold(): company.merged_into or company for company in known}
        self.by_slug = {company.slug: company.merged_into or company for company in known}
        self.new: list[Company] = []

    def named(self, name: str, board: Board) -> Company:
        guessed = not name
        name = (name or guess_name(board))[:MAX_NAME]
        if company := self.by_name.get(name.casefold()) or (
            self.by_slug.get(next(slugs_for(name))) if guessed else None
        ):
            return company
        slug = next(slug for slug in slugs_for(name) if slug not in self.by_slug)
        company = Company(name=name, slug=slug, name_is_guess=guessed)
        self.by_name[name.casefold()] = self.by_slug[slug] = company
        self.new.append(company)
        return company


def slugs_for(name: str) -> Iterator[str]:
    yield (stem := slugify(name, allow_unicode=True)[:MAX_NAME] or "employer")
    yield from (f"{stem}-{number}" for number in count(2))


def guess_name(board: Board) -> str:
    words = re.split(r"[\s_.-]+", ADAPTERS[board.vendor].employer_hint(board))
    return " ".join(word[0].upper() + word[1:] for word in words if word) or "Employer"


@transaction.atomic
def add_sources(entries: Iterable[Entry], now: datetime, company: Company | None = None) -> list[Addition]:
    """Add the board behind each URL, all or none. Many URLs of one board make one source."""
    lock_name("add_sources")
    known = {(source.vendor, source.key): source for source in Source.objects.all()}
    companies = Companies()
    additions, new = [], []
    for entry in entries:
        try:
            board = recognise(entry.url, entry.vendor)
        except (UnreadableUrl, UnsupportedUrl) as error:
            result = Result.UNREADABLE if isinstance(error, UnreadableUrl) else Result.UNSUPPORTED
            additions.append(Addition(entry, result, problem=str(error)))
            continue
        vendor, key = identity_of(board)
        if (vendor, key) in known:
            additions.append(Addition(entry, Result.ALREADY_KNOWN, known[vendor, key]))
            continue
        source = known[vendor, key] = Source(
            company=company or companies.named(text(entry.company), board),
            vendor=vendor,
            token=board.token,
            key=key,
            host=board.host,
            created_at=now,
            next_scan_at=now,
        )
        new.append(source)
        additions.append(Addition(entry, Result.ADDED, source))
    Company.objects.bulk_create(companies.new, batch_size=2000)
    Source.objects.bulk_create(new, batch_size=2000)
    return additions


def find_sources(names: Sequence[str]) -> list[Source]:
    """The sources named `vendor:token`, each once, in the order given."""
    wanted = {}
    for name in names:
        vendor, _, token = text(name).partition(":")
        if vendor.lower() not in ADAPTERS or not token:
            raise Refusal(f"{name!r} is not a source name. Write vendor:token, such as greenhouse:acme.")
        wanted[identity_of(Board(vendor.lower(), token))] = name
    candidates = Source.objects.filter(key__in=[key for _, key in wanted])
    found = {(source.vendor, source.key): source for source in candidates}
    for board, name in wanted.items():
        if board not in found:
            raise Refusal(f"No source is named {name!r}. `ladder status` lists them; `ladder add_source` adds one.")
    return [found[board] for board in wanted]


def adopt_name(company: Company, name: str) -> None:
    """Replace a guessed name with the one that the board gives. Not once it is public."""
    if company.name_is_guess and name and not company.sources.filter(sighted_at__isnull=False).exists():
        company.name, company.name_is_guess = name[:MAX_NAME], False
        company.save(update_fields=["name", "name_is_guess"])
        if letters_of(company.slug) not in letters_of(name):
            retire_slug(company)


def retire_slug(company: Company) -> None:
    """A slug made from a token that is not the employer's name would publish that token. It still leads here."""
    former = Company(slug=company.slug, name=company.name, merged_into=company, renamed=True)
    stem = next(slugs_for(company.name))
    for slug in (stem, f"{stem}-{company.pk}"):
        with suppress(IntegrityError), transaction.atomic():
            Company.objects.filter(pk=company.pk).update(slug=slug)
            former.save()
            company.slug = slug
            return
