"""Setting a reading beside the open postings, in the terms that the pure rules take."""

from collections import Counter

from scans import quarantines
from scans.believability import Comparison, pair_up
from scans.models import Occurrence
from scans.reading import Reading
from scans.stored_postings import StoredPosting
from scans.verdict import Evidence
from sources.models import Source


def active_in(before: dict[str, StoredPosting]) -> dict[str, StoredPosting]:
    return {key: one for key, one in before.items() if one.status == Occurrence.Status.ACTIVE}


def gather(reading: Reading, before: dict[str, StoredPosting], source: Source) -> Evidence:
    listing = reading.listing
    sighted: set[int] = set()
    absent: set[int] = set()
    for key, one in before.items():
        if key in listing.rows:
            (absent if listing.rows[key].unlisted else sighted).add(one.id)
        elif key in reading.still_there or listing.has_stub_for(key):
            sighted.add(one.id)
        elif key in reading.gone or not listing.doubt:
            absent.add(one.id)
    return Evidence(
        active={one.id for one in active_in(before).values()},
        already_struck={one.id for one in before.values() if one.strikes},
        sighted=sighted,
        absent=absent,
        empty=reading.is_empty,
        empty_is_ambiguous=source.adapter.empty_is_ambiguous,
        doubt=listing.doubt,
    )


def compare(reading: Reading, before: dict[str, StoredPosting], source: Source) -> Comparison:
    active, listed = active_in(before), reading.listed
    had_text = [listed[key] for key, one in active.items() if one.described and key in listed]
    quarantine = quarantines.current_quarantine(source) if source.may_have_task else None
    # Discovery may have found someone else's board. One that gives no name is judged by its token.
    unconfirmed = bool(source.discovered_from) and not source.has_sightings and not source.adapter.list_may_lag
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
