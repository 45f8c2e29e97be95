"""Setting a reading beside the open postings, in the terms that the pure rules take."""

from collections import Counter
from collections.abc import Set
from datetime import datetime, timedelta

from scans import holds, quarantines
from scans.believability import Comparison, pair_up
from scans.models import Occurrence
from scans.reading import CheckResult, Reading
from scans.stored_postings import StoredPosting, was_read_in_vain
from scans.verdict import Evidence
from sources.adapters.posting_ids import CONFIRMED
from sources.models import Source

# A loss is sudden if its postings were seen this recently. That allows for an operator who scans once a day.
SUDDEN_WITHIN = timedelta(days=2)


def active_in(before: dict[str, StoredPosting]) -> dict[str, StoredPosting]:
    return {key: one for key, one in before.items() if one.status == Occurrence.Status.ACTIVE}


def gather(reading: Reading, before: dict[str, StoredPosting], source: Source, now: datetime) -> Evidence:
    active = active_in(before)

    def ids(keys: Set[str]) -> set[int]:
        return {before[key].id for key in keys & before.keys()}

    absent = absent_from(reading, before)
    unconfirmed = reading.answered(CheckResult.UNCONFIRMED)
    missing = [active[key] for key in (absent | unconfirmed) & active.keys()]
    return Evidence(
        active=ids(active.keys()),
        already_struck={one.id for one in before.values() if one.strikes},
        sighted=ids(sighted_in(reading, before, source)),
        absent=ids(absent),
        unconfirmed=ids(unconfirmed),
        sampled=ids(reading.sampled),
        long_unseen={one.id for one in missing if now - (one.last_seen_at or source.sighted_at or now) > SUDDEN_WITHIN},
        long_doubted={one.id for one in missing if was_read_in_vain(one) and source.adapter.list_may_lag},
        empty=reading.is_empty,
        empty_is_ambiguous=source.adapter.empty_is_ambiguous,
        doubt=reading.board_list.doubt,
    )


def absent_from(reading: Reading, before: dict[str, StoredPosting]) -> set[str]:
    """The open postings that this reading shows to have left."""
    board_list = reading.board_list
    not_listed = before.keys() - reading.listed.keys()
    unlisted = not_listed & board_list.rows.keys()
    if board_list.doubt:
        return unlisted | (not_listed & (reading.answered(CheckResult.GONE) | reading.ruled_out))
    return unlisted | {key for key in not_listed if reading.lacks(key)}


def sighted_in(reading: Reading, before: dict[str, StoredPosting], source: Source) -> set[str]:
    board_list = reading.board_list
    not_in_rows = before.keys() - board_list.rows.keys()
    sighted = reading.listed.keys() | {key for key in not_in_rows if board_list.has_stub_for(key)}
    if not board_list.doubt:
        return sighted
    # "Still there" cannot answer a list that proved a posting absent: only that list can end such a hold.
    still_there = not_in_rows & reading.answered(CheckResult.STILL_THERE)
    hold = holds.current_hold(source) if still_there and source.may_have_task else None
    held_by_the_list = set(hold.held) if hold and not hold.from_checks else set()
    return sighted | {key for key in still_there if before[key].id not in held_by_the_list}


def compare(reading: Reading, before: dict[str, StoredPosting], source: Source) -> Comparison:
    active = active_in(before)
    listed = reading.listed
    had_text = [listed[key] for key, one in active.items() if one.described and key in listed]
    quarantine = quarantines.current_quarantine(source) if source.may_have_task else None
    # Discovery may have found someone else's board. One that gives no name is judged by its token.
    is_only_linked = any(not key.startswith(CONFIRMED) for key in source.discovered_from)
    unconfirmed = is_only_linked and not source.has_sightings and not source.adapter.list_may_lag
    token = source.adapter.employer_hint(source.board) if unconfirmed else ""
    unfamiliar = len(listed.keys() - before.keys())
    return Comparison(
        active=len(active),
        listed=len(listed),
        unfamiliar=unfamiliar,
        replaced=len(replacements(reading, before)),
        employer_before=source.company.name if unconfirmed else source.employer,
        employer_now=(employer_of(reading) or token) if unfamiliar else source.employer,
        had_text=len(had_text),
        lost_text=sum(not row.described for row in had_text),
        name_in_doubt=unconfirmed or bool(quarantine and quarantine.reason == "employer_changed"),
    )


def replacements(reading: Reading, before: dict[str, StoredPosting]) -> dict[str, str]:
    """From each missing posting's id to the unfamiliar id that has its title and places."""
    missing = {key: one for key, one in active_in(before).items() if key not in reading.listed}
    unfamiliar = {key: row for key, row in reading.listed.items() if key not in before}
    # Those whose text agrees too go first, or two postings of one title could swap jobs.
    pairs = pair_up(
        {key: one.content_digest for key, one in missing.items()},
        {key: row.content_digest for key, row in unfamiliar.items()},
    )
    taken = set(pairs.values())
    return pairs | pair_up(
        {key: one.title_place_digest for key, one in missing.items() if key not in pairs},
        {key: row.title_place_digest for key, row in unfamiliar.items() if key not in taken},
    )


def employer_of(reading: Reading) -> str:
    names = Counter(row.employer for row in reading.listed.values())
    return max(names, key=names.__getitem__, default="")
