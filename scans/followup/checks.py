"""Direct checks: asking the vendor for postings that an unproven list lacks, or that are held."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.conf import settings

from scans import backstop, held_checks, holds, incidents, quarantines
from scans.followup.asking import CHECK, Asker, Wanted
from scans.reading import CheckResult, Detail, Reading
from scans.stored_postings import StoredPosting
from scans.verdict import STRIKE_GAP
from sources.models import Source

NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class HeldPostings:
    """The ids of the postings whose absence is held, and when those that have been checked are due again."""

    ids: set[str] = field(default_factory=set)
    due_at: dict[str, datetime] = field(default_factory=dict)

    def is_due(self, posting_id: str, now: datetime) -> bool:
        return posting_id not in self.ids or self.due_at.get(posting_id, NEVER) <= now


def held_postings(source: Source, reading: Reading, stored: dict[str, StoredPosting]) -> HeldPostings:
    if not source.may_have_task:
        return HeldPostings()
    hold = holds.current_hold(source)
    in_hold = set(hold.held if hold else ())
    due_at = held_checks.due_times(source)
    ids = {key for key, one in stored.items() if one.id in in_hold or key in due_at}
    # An incident or a quarantine holds every absence. On an unproven list, only a check can show one.
    holds_all = incidents.is_affected(source) or quarantines.current_quarantine(source)
    if holds_all and not reading.board_list.doubt:
        ids |= stored.keys() - reading.listed.keys()
    return HeldPostings(ids, due_at)


def note_unlisted(reading: Reading, held: HeldPostings) -> None:
    """A row that is marked unlisted is the vendor's own word on that posting, and a listed row is a live one."""
    if reading.listed:
        unlisted = held.ids & (reading.board_list.rows.keys() - reading.listed.keys())
        reading.checks.update(dict.fromkeys(unlisted, CheckResult.UNLISTED))


def check_missing(asker: Asker, stored: dict[str, StoredPosting], held: HeldPostings) -> None:
    reading = asker.reading
    missing = [one for key, one in stored.items() if reading.lacks(key) and held.is_due(key, asker.now)]
    if not reading.board_list.doubt:
        missing = [one for one in missing if one.external_id in held.ids]
    if missing and checked_lately(asker):
        reading.work_pending = True
        return
    reading.made_checks = bool(missing)
    wanted = [(one.external_id, one.ref) for one in in_turn(missing, held, asker.now)]
    check(asker, wanted, settings.LADDER_CHECK_BUDGET)
    if others_may_be_live(reading):
        stage_those_waiting(reading, missing, asker.now)


def checked_lately(asker: Asker) -> bool:
    """Frequent scans make no more checks than could give a strike. A board in trouble needs them for its verdict."""
    source = asker.source
    may_wait = asker.recorder.scan.is_scheduled and source.healthy and not source.is_failing
    return may_wait and source.checked_at is not None and asker.now - source.checked_at < STRIKE_GAP


def others_may_be_live(reading: Reading) -> bool:
    """An unproven list says nothing against them. A proven one does, unless the checks mostly contradict it."""
    still_there = reading.answered(CheckResult.STILL_THERE)
    if reading.board_list.doubt:
        return bool(still_there or reading.answered(CheckResult.GONE))
    return len(still_there) * 2 > len(reading.checks)


def stage_those_waiting(reading: Reading, missing: list[StoredPosting], now: datetime) -> None:
    """With many to ask for and few scans, the backstop could take a live posting before its turn came."""
    long_ago = now - backstop.window() / 2
    for one in missing:
        is_waiting = one.external_id not in reading.checks and not (one.unanswered_at or one.strikes)
        if is_waiting and (one.last_seen_at or long_ago) <= long_ago:
            reading.staged_ids.add(one.external_id)


def check(asker: Asker, wanted: list[Wanted], budget: int) -> None:
    for posting_id, answer in asker.ask_each(wanted, CHECK, budget):
        if isinstance(answer, Detail):
            asker.reading.checks[posting_id] = CheckResult.STILL_THERE
        else:
            asker.reading.checks[posting_id] = (
                CheckResult.UNCONFIRMED if answer is CheckResult.GONE else CheckResult.NONE
            )
        asker.confirm_gone(asker.reading.listed.values(), is_live=lambda posting_id, page: True)


def in_turn(postings: Iterable[StoredPosting], held: HeldPostings, now: datetime) -> list[StoredPosting]:
    """Longest unseen first. One whose last request failed waits behind the others, so that it blocks none."""

    def turn(one: StoredPosting) -> tuple[datetime, int]:
        waiting_since = held.due_at.get(one.external_id) or one.last_seen_at or now
        return max(waiting_since, one.unanswered_at or NEVER), one.id

    return sorted(postings, key=turn)
