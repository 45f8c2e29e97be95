"""At a vendor with no direct check: which missing postings could be a row that has no id of its own.

Such a row can last for months. Without this, no posting of its board could be shown to have left.
"""

from collections import Counter

from scans import deferring
from scans.likeness import titles_are_related
from scans.reading import CheckResult, Reading
from scans.stored_postings import StoredPosting, last_wording
from sources.adapters.types import Row
from sources.models import Source


def account_for_missing(source: Source, reading: Reading, stored: dict[str, StoredPosting]) -> None:
    if not reading.board_list.odd_rows:
        return
    missing = [one for key, one in stored.items() if reading.lacks(key)]
    for name, row in named(reading.board_list.odd_rows).items():
        earlier = source.odd_row_candidates.get(name)
        # A posting that was listed beside this row is not this row. So only those missing when it appeared can be.
        candidates = (
            could_be(source, row, missing) if earlier is None else [one for one in missing if one.id in earlier]
        )
        reading.odd_row_candidates[name] = [one.id for one in candidates]
        unclaimed = [one for one in candidates if one.external_id not in reading.checks]
        if same := posting_of(source, row, unclaimed):
            reading.checks[same.external_id] = CheckResult.STILL_THERE
    in_doubt = {pk for candidates in reading.odd_row_candidates.values() for pk in candidates}
    reading.ruled_out = {one.external_id for one in missing if one.id not in in_doubt}


def posting_of(source: Source, row: Row, candidates: list[StoredPosting]) -> StoredPosting | None:
    """The one posting that a row without an id keeps open. Employers reuse titles, so a title is not enough."""
    if row.id:
        return None
    namesakes = [one for one in candidates if one.title_place_digest == row.title_place_digest]
    with_its_text = [one for one in namesakes if one.content_digest == row.content_digest]
    just_seen = [one for one in namesakes if one.last_seen_at in (None, source.sighted_at)]
    likely = [one for one in just_seen if one in with_its_text] or just_seen or with_its_text
    return max(likely, key=lambda one: one.id, default=None)


def named(rows: tuple[Row, ...]) -> dict[str, Row]:
    """By a name that stays the same from scan to scan: their title and places, and a number among equals."""
    counts: Counter[int] = Counter()
    by_name = {}
    for row in rows:
        counts[row.title_place_digest] += 1
        by_name[f"{row.title_place_digest}/{counts[row.title_place_digest]}"] = row
    return by_name


def could_be(source: Source, row: Row, missing: list[StoredPosting]) -> list[StoredPosting]:
    if not row.title or not missing:
        return missing
    ids = [one.id for one in missing]
    titles = {pk: wording.title for pk, wording in last_wording(ids).items()}
    titles |= {pk: stored.row.title for pk, stored in deferring.stored_rows(source, ids)}
    return [one for one in missing if one.id not in titles or titles_are_related(titles[one.id], row.title)]
