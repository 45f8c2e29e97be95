"""At a vendor with no direct check: which missing postings could be a row that has no id of its own.

Such a row can last for months. Without this, no posting of its board could be shown to have left.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from scans import deferring
from scans.likeness import titles_are_related
from scans.reading import CheckResult, Reading
from scans.stored_postings import StoredPosting, last_revisions
from sources.adapters.types import Row
from sources.models import Source

# So many listed postings show whether a board gives all of its jobs one address.
CONTROLS = 3


class Heading(NamedTuple):
    title: str
    url: str


def account_for_missing(source: Source, reading: Reading, stored: dict[str, StoredPosting]) -> None:
    board_list = reading.board_list
    if not board_list.odd_rows:
        return
    rows = named(row for row in board_list.odd_rows if not row.unlisted)
    missing = [one for key, one in stored.items() if reading.lacks(key)]
    controls = islice((one for key, one in stored.items() if key in reading.listed), CONTROLS)
    headings = headings_of(source, [*missing, *controls]) if missing else {}
    at_address = by_own_address(missing, headings)
    at_its_address = {name: at_address[row.url] for name, row in rows.items() if row.url in at_address}
    # An address under an unrelated title may have gone to another job. Its posting is neither kept nor struck.
    owners = {name: one for name, one in at_its_address.items() if could_be(rows[name], headings[one.id])}
    # An answer that is mostly odd rows may be broken, so nothing in a row that it brings rules a posting out.
    is_suspect = len(board_list.odd_rows) > len(board_list.rows)

    candidates = {}
    for name, row in rows.items():
        earlier = source.odd_row_candidates.get(name)
        if name in owners and not is_suspect:
            candidates[name] = [owners[name]]
        elif earlier is not None:  # A posting that was listed beside this row is not this row.
            candidates[name] = [one for one in missing if one.id in earlier]
        else:
            candidates[name] = [one for one in missing if is_suspect or could_be(row, headings.get(one.id))]

    for one in kept_open(source, rows, candidates, owners):
        reading.checks[one.external_id] = CheckResult.STILL_THERE
    reading.odd_row_candidates = {name: [one.id for one in postings] for name, postings in candidates.items()}
    in_doubt = {one.id for postings in (*candidates.values(), at_its_address.values()) for one in postings}
    reading.ruled_out = {one.external_id for one in missing if one.id not in in_doubt}


def named(rows: Iterable[Row]) -> dict[str, Row]:
    """By a name that lasts while the row says the same, with a number among equals."""
    counts: Counter[int] = Counter()
    by_name = {}
    for row in rows:
        counts[row.digest] += 1
        by_name[f"{row.digest}/{counts[row.digest]}"] = row
    return by_name


def headings_of(source: Source, postings: list[StoredPosting]) -> dict[int, Heading]:
    ids = [one.id for one in postings]
    revisions = last_revisions(ids).values_list("occurrence", "fields__title", "fields__url")
    headings = {pk: Heading(str(title), str(url or "")) for pk, title, url in revisions}
    for pk, stored in deferring.stored_rows(source, ids):
        headings[pk] = Heading(stored.row.title, stored.posting.url)
    return headings


def by_own_address(missing: list[StoredPosting], headings: dict[int, Heading]) -> dict[str, StoredPosting]:
    counts = Counter(heading.url for heading in headings.values() if heading.url)
    return {headings[one.id].url: one for one in missing if one.id in headings and counts[headings[one.id].url] == 1}


def could_be(row: Row, heading: Heading | None) -> bool:
    return not row.title or heading is None or titles_are_related(heading.title, row.title)


def kept_open(
    source: Source, rows: dict[str, Row], candidates: dict[str, list[StoredPosting]], owners: dict[str, StoredPosting]
) -> list[StoredPosting]:
    """One posting at most for each row without an id: by its address, else by its text, else by its title.

    Employers reuse titles. So a title keeps only a posting that such a row kept in the scan before.
    """
    was_in_doubt = {pk for earlier in source.odd_row_candidates.values() for pk in earlier}

    def is_just_seen(one: StoredPosting) -> bool:
        return one.last_seen_at in (None, source.sighted_at)

    def has_its_text(row: Row, one: StoredPosting) -> bool:
        return one.content_digest == row.content_digest

    def has_its_title(row: Row, one: StoredPosting) -> bool:
        was_kept = one.id in was_in_doubt and is_just_seen(one)
        return was_kept and one.title_place_digest == row.title_place_digest

    kept = dict(owners)
    taken = {one.id for one in kept.values()}
    for matches in (has_its_text, has_its_title):
        for name, row in rows.items():
            if row.id or name in kept:
                continue
            if likely := [one for one in candidates[name] if one.id not in taken and matches(row, one)]:
                kept[name] = max(likely, key=lambda one: (is_just_seen(one), one.id in was_in_doubt, one.id))
                taken.add(kept[name].id)
    return list(kept.values())
