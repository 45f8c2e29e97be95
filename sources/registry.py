"""Adding boards, and finding them again by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.text import slugify

from sources.adapters import SOURCE_ADAPTERS, UnreadableUrl, UnsupportedUrl, recognise
from sources.adapters.types import Board
from sources.company_names import MAX_NAME, commonest_name, doubt_about, employer_name
from sources.db import bulk
from sources.errors import Refusal
from sources.facts.addresses import letters_of
from sources.locks import lock_name
from sources.models import Company, ListedJob, Source
from sources.plurals import counted
from sources.text import text

Identity = tuple[str, str]  # A vendor, and the key that every spelling of a token shares.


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
    problem: str = ""  # Why it is only reported, and not added.
    origin: str = field(default="", compare=False)  # Where it stands in its file, such as "Row 4 (Acme)".
    why_unnamed: str = field(
        default="", compare=False
    )  # Set if its file has cells that may be names, and were not used.


@dataclass(frozen=True)
class Addition:
    entry: Entry
    result: Result
    source: Source | None = None
    problem: str = ""
    note: str = ""  # Why an approval of the whole list does not cover its source.
    disagreement: str = ""  # Why a new board's company may be the wrong one.
    approved: bool = False  # By the approval that came with it.

    @property
    def remark(self) -> str:
        return self.problem or self.disagreement


def result_in_words(result: Result, *, future: bool = False) -> str:
    return "to be added" if future and result == Result.ADDED else result.replace("_", " ")


def count_results(additions: Iterable[Addition], *, future: bool = False) -> dict[str, int]:
    return dict(Counter(result_in_words(addition.result, future=future) for addition in additions))


def summarise(additions: Sequence[Addition], *, future: bool = False) -> str:
    counts = ", ".join(f"{number} {result}" for result, number in count_results(additions, future=future).items())
    return f"{counts}. {approvals_in_words(additions, future=future)}".strip()


def approvals_in_words(additions: Sequence[Addition], *, future: bool = False) -> str:
    """Empty if none was approved."""
    approved = {addition.source for addition in additions if addition.approved}
    known = approved - {addition.source for addition in additions if addition.result == Result.ADDED}
    if not approved:
        return ""
    sources = counted(len(approved), "source")
    words = f"{sources} will be approved" if future else f"Approved {sources}"
    return f"{words}, including {len(known):,} already known." if known else f"{words}."


def awaiting_decision(additions: Iterable[Addition]) -> dict[str, str]:
    """By name, each source that looks private and was not approved, with the sentence that says so."""
    return {addition.source.name: addition.note for addition in additions if addition.source and addition.note}


def identity_of(board: Board) -> Identity:
    return board.vendor, SOURCE_ADAPTERS[board.vendor].key(board)


class Companies:
    """Gives one company for each name, whatever its case."""

    def __init__(self) -> None:
        self.new: list[Company] = []

    @cached_property
    def by_slug(self) -> dict[str, Company]:
        return {former.slug: company for former, company in self.stored}

    @cached_property
    def by_name(self) -> dict[str, Company]:
        return {former.name.casefold(): company for former, company in self.stored}

    @cached_property
    def stored(self) -> list[tuple[Company, Company]]:
        """Each row and the company that it stands for. They are read only once a new board needs one."""
        rows = {row.pk: row for row in Company.objects.order_by(F("merged_into").asc(nulls_last=True))}
        return [(row, rows[row.merged_into_id or row.pk]) for row in rows.values()]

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
    words = re.split(r"[\s_.-]+", SOURCE_ADAPTERS[board.vendor].employer_hint(board))
    return " ".join(word[0].upper() + word[1:] for word in words if word) or "Employer"


@transaction.atomic
def add_sources(entries: Iterable[Entry], now: datetime, company: Company | None = None) -> list[Addition]:
    """Add the board behind each URL, all or none. Many URLs of one board make one source."""
    read = [(entry, read_entry(entry)) for entry in entries]
    boards = [(entry, board) for entry, board in read if isinstance(board, Board)]
    lock_name("add_sources")
    known = known_sources(board for _, board in boards)
    new_boards: dict[Identity, Board] = {}
    names: dict[Identity, list[tuple[str, str]]] = defaultdict(list)
    for entry, board in boards:
        if (identity := identity_of(board)) not in known:
            new_boards.setdefault(identity, board)
            names[identity].append((entry.url, employer_name(entry.company)))
    companies = Companies()
    new: dict[Identity, tuple[Board, Company]] = {}
    disagreements = {}
    listed_under = companies_of_listed_jobs(new_boards)
    for identity, board in new_boards.items():
        name, disagreements[identity] = commonest_name(names[identity], guess_name(board))
        listed = listed_under.get(identity)
        chosen = company or (listed if listed and is_called(listed, name) else companies.named(name, board))
        new[identity] = board, chosen
        if listed and listed != chosen:
            disagreements[identity] = f"Its jobs are also listed under {listed}. Merge the companies to merge them."
    Company.objects.bulk_create(companies.new, batch_size=2000)
    older = {one.pk for _, one in new.values()} - {one.pk for one in companies.new}
    doubts = {} if company else doubts_about_names(new, older)
    known |= store(new, now)
    said: set[str] = set()

    def addition(entry: Entry, board: Board) -> Addition:
        identity = identity_of(board)
        if new.pop(identity, None):
            why_unnamed = "" if entry.why_unnamed in said else entry.why_unnamed  # Once is enough for a whole file.
            said.add(why_unnamed)
            sentences = filter(None, [disagreements[identity], doubts.get(identity), why_unnamed])
            return Addition(entry, Result.ADDED, known[identity], disagreement=" ".join(sentences))
        return Addition(entry, Result.ALREADY_KNOWN, known[identity])

    return [addition(entry, board) if isinstance(board, Board) else board for entry, board in read]


def board_key(identity: Identity) -> str:
    return ":".join(identity)


def companies_of_listed_jobs(identities: Iterable[Identity]) -> dict[Identity, Company]:
    """A board joins the company under which its jobs were listed, because only one company's postings merge."""
    wanted = {board_key(identity): identity for identity in identities}
    jobs = ListedJob.objects.filter(board__any=wanted).select_related("source__company").order_by("board", "-pk")
    return {wanted[job.board]: job.source.company for job in jobs.distinct("board")} if wanted else {}


def is_called(company: Company, name: str) -> bool:
    """Whether nothing in this name, which may be empty, says that it is another company."""
    return not name or letters_of(name) == letters_of(company.name)


def doubts_about_names(new: dict[Identity, tuple[Board, Company]], older: set[int]) -> dict[Identity, str]:
    """For the first new board of each company that seems to join unrelated boards. `older` ones may have some."""
    boards = defaultdict(list)
    if older:
        for company_id, *board in Source.objects.filter(company__any=older).values_list(
            "company", "vendor", "token", "host"
        ):
            boards[company_id].append(Board(*board))
    first: dict[Company, Identity] = {}
    for identity, (new_board, company) in new.items():
        boards[company.pk].append(new_board)
        first.setdefault(company, identity)
    return {
        identity: doubt_about(company.name, [guess_name(one) for one in boards[company.pk]])
        for company, identity in first.items()
        if len(boards[company.pk]) > 1
    }


def store(new: dict[Identity, tuple[Board, Company]], now: datetime) -> dict[Identity, Source]:
    if not new:
        return {}
    defaults = bulk.row_of(Source(created_at=now, next_scan_at=now))
    rows = [
        defaults | {"company_id": company.pk, "vendor": vendor, "key": key, "token": board.token, "host": board.host}
        for (vendor, key), (board, company) in new.items()
    ]
    bulk.insert(Source, rows)
    return known_sources(board for board, _ in new.values())


def read_entry(entry: Entry) -> Board | Addition:
    """Its board, or why it adds none."""
    if entry.problem:
        return unreadable(entry, entry.problem)
    try:
        return recognise(entry.url, entry.vendor)
    except UnreadableUrl as error:
        return unreadable(entry, str(error))
    except UnsupportedUrl as error:
        return Addition(entry, Result.UNSUPPORTED, problem=str(error))


def unreadable(entry: Entry, problem: str) -> Addition:
    return Addition(entry, Result.UNREADABLE, problem=f"{entry.origin}: {problem}" if entry.origin else problem)


def known_sources(boards: Iterable[Board]) -> dict[Identity, Source]:
    wanted = set(map(identity_of, boards))
    found = Source.objects.filter(vendor__any={vendor for vendor, _ in wanted}, key__any={key for _, key in wanted})
    return {(source.vendor, source.key): source for source in found}


def find_sources(names: Sequence[str]) -> list[Source]:
    """The sources named `vendor:token`, each once, in the order given."""
    boards = {name: board_named(name) for name in names}
    known = known_sources(boards.values())
    for name, board in boards.items():
        if identity_of(board) not in known:
            raise Refusal(f"No source is named {name!r}.", command="status")
    return list(dict.fromkeys(known[identity_of(board)] for board in boards.values()))


def board_named(name: str) -> Board:
    vendor, _, token = text(name).partition(":")
    if vendor.lower() not in SOURCE_ADAPTERS or not token:
        raise Refusal(f"{name!r} is not a source name. Write vendor:token, such as greenhouse:acme.")
    return Board(vendor.lower(), token)


def adopt_name(company: Company, name: str) -> None:
    """Replace a guessed name with the one that the board gives. Not once it is public."""
    if company.name_is_guess and employer_name(name) and not company.sources.filter(sighted_at__isnull=False).exists():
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
