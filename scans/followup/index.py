"""Direct checks on a site whose list is an index of pages, such as a sitemap.

An index can go on naming a page that is gone, and a page can stay up long after it has left the index. So a posting
is on such a site while the index names it and its page, read again each day, shows it.
"""

import random
from collections.abc import Callable, Set
from datetime import date, datetime, timedelta

from django.conf import settings
from msgspec.structs import replace

from scans.followup.asking import CHECK, Asker, page_id
from scans.followup.checks import NEVER, HeldPostings, in_turn
from scans.followup.dropped_links import is_long_dropped, note_dropped
from scans.likeness import is_another_job
from scans.models import Occurrence
from scans.reading import CheckResult, Detail
from scans.stored_postings import StoredPosting, last_wording, was_read_in_vain
from sources.adapters.types import Row
from sources.digests import digest

INDEX_TRUSTED_FOR = timedelta(days=1)
# A page that was read and proved nothing rests this long.
STALE_PAGE_RESTS = timedelta(hours=6)
# Live pages carry stale dates too, so a date alone counts only when it is this far past.
LONG_PAST = timedelta(days=60)
SMALLEST_SAMPLE = 20
SAMPLED_FOR_EACH_GONE = 4  # If the others are all there, the share that is gone is then too small for the breaker.
MISSES_IN_A_ROW = 5


class IndexCheck:
    def __init__(self, asker: Asker, stored: dict[str, StoredPosting], held: HeldPostings) -> None:
        self.asker = asker
        self.reading = asker.reading
        self.now = asker.now
        self.stored = stored
        self.held = held
        self.replacing_titles: set[str] = set()  # Of the jobs that this scan has found at another job's address.
        self.list_later_jobs()
        note_dropped(asker.source, self.reading, stored)
        self.reading.work_pending |= bool(self.reading.dropped)
        # The rows that only name a page. A row with a title speaks for itself.
        self.links = {key: row for key, row in self.reading.listed.items() if not row.title}
        not_open = self.reading.listed.keys() - stored.keys()
        closed = asker.source.occurrences.filter(status=Occurrence.Status.EXPIRED, external_id__any=not_open)
        self.closed = dict(closed.values_list("external_id", "pk"))

    def run(self) -> None:
        self.set_aside_doubtful()
        self.check_open(self.due_for_a_check())
        self.widen_sample()
        self.look_for_returns(self.held.ids - self.reading.checks.keys(), self.note_open)
        self.look_for_returns(self.closed.keys(), self.note_closed)

    def is_live(self, key: str, page: Detail) -> bool:
        """A page that has replaced others may be one that a broken site serves at every address, new ones included."""
        if not self.is_published(key) or page.posting.title in self.replacing_titles:
            return False
        return not self.shows_another_job(key, self.stored[key].id, page)

    def list_later_jobs(self) -> None:
        """A later job at a reused address is named by the index for as long as that address is."""
        for key in self.stored.keys() - self.reading.listed.keys():
            row = self.reading.listed.get(page_id(key))
            if row and not row.title:
                self.reading.add_row(replace(row, id=key))

    def set_aside_doubtful(self) -> None:
        """The index's word is not enough for a posting that has closed, is in doubt, or is long past its date."""
        for key, row in list(self.reading.listed.items()):
            one = self.stored.get(key)
            if row.title:
                if (one or key in self.closed) and self.is_past(row.deadline, LONG_PAST):
                    self.reading.set_aside(row)
                    self.reading.checks[key] = CheckResult.STALE
            elif key in self.closed or (one and one.last_seen_at and self.is_published(key)):
                self.reading.set_aside(row)
                if one and not was_read_in_vain(one):
                    self.reading.staged_ids.add(key)  # Waiting for its turn must not run the backstop out.
            if one and one.ref in row.other_refs:  # Stay with the address that answered last.
                row.other_refs = (row.ref, *(other for other in row.other_refs if other != one.ref))
                row.ref = one.ref

    def due_for_a_check(self) -> list[StoredPosting]:
        """New doubts, then linked pages that proved nothing, then those unread for a day, then unlinked ones."""
        unseen = [one for key, one in self.stored.items() if self.reading.lacks(key) and key not in self.reading.checks]
        if not self.reading.board_list.doubt:
            unseen = [one for one in unseen if one.external_id in self.held.ids]
        due = [one for one in unseen if self.held.is_due(one.external_id, self.now)]
        in_doubt = in_turn([one for one in due if not is_stale(one)], self.held, self.now)
        stale = sorted(filter(is_stale, due), key=last_asked)
        rested = [one for one in stale if has_rested(one, self.now)]
        linked = [one for one in rested if one.external_id in self.links][: settings.LADDER_CHECK_BUDGET // 2]
        unlinked = [one for one in rested if one.external_id not in self.links]
        unread = [one for one in self.trusted() if self.now - (one.detail_at or NEVER) > INDEX_TRUSTED_FOR]
        return in_doubt + linked + unread + unlinked

    def trusted(self) -> list[StoredPosting]:
        """The published postings that only the index vouches for in this scan, longest unasked first."""
        keys = (self.links.keys() & self.reading.listed.keys()) - self.reading.checks.keys()
        postings = [self.stored[key] for key in keys if self.is_published(key)]
        return sorted(postings, key=lambda one: (last_asked(one), one.id))

    def widen_sample(self) -> None:
        """Pages that are gone may be the few that were due, or the first of many. Reading some others tells which."""
        gone = sum(self.reading.checks[key] is not CheckResult.STILL_THERE for key in self.reading.sampled)
        lacking = max(SMALLEST_SAMPLE, gone * SAMPLED_FOR_EACH_GONE) - len(self.reading.sampled)
        if gone and lacking > 0:
            others = self.trusted()
            random.shuffle(others)  # Jobs of one age are often filled together.
            self.check_open(others[:lacking])

    def check_open(self, postings: list[StoredPosting]) -> None:
        wanted = [(one.external_id, self.links.get(one.external_id, one).ref) for one in postings]
        for key, page in self.asker.ask_each(wanted, CHECK, settings.LADDER_CHECK_BUDGET):
            self.note_open(key, page)

    def note_open(self, key: str, page: Detail | CheckResult) -> CheckResult:
        was_trusted = key in self.reading.listed
        answer = self.judge_page(key, self.stored[key].id, page)
        self.reading.checks[key] = answer
        if answer is CheckResult.STILL_THERE and key in self.links and isinstance(page, Detail):
            self.show(self.links[key], page)
        elif answer is not CheckResult.NONE:  # A failed request changes nothing.
            self.reading.staged_ids.discard(key)
            if was_trusted:
                self.reading.set_aside(self.links[key])
        if was_trusted and answer in (CheckResult.STILL_THERE, CheckResult.UNCONFIRMED):
            self.reading.sampled.add(key)
        controls = (row for other, row in self.reading.listed.items() if self.is_published(other))
        self.asker.confirm_gone(controls, self.is_live)
        return answer

    def note_closed(self, key: str, page: Detail | CheckResult) -> CheckResult:
        answer = self.judge_page(key, self.closed[key], page)
        if answer is CheckResult.STILL_THERE and isinstance(page, Detail):
            self.show(self.links[key], page)
        return answer

    def judge_page(self, key: str, occurrence_id: int, page: Detail | CheckResult) -> CheckResult:
        if not isinstance(page, Detail):
            return CheckResult.UNCONFIRMED if page is CheckResult.GONE else page
        if self.shows_another_job(key, occurrence_id, page):
            self.list_later_job(key, page)
            self.replacing_titles.add(page.posting.title)
            return CheckResult.UNCONFIRMED
        if key in self.links:
            return CheckResult.STALE if self.is_past(page.posting.deadline, LONG_PAST) else CheckResult.STILL_THERE
        if self.is_past(page.posting.deadline, timedelta(days=1)):  # It has left the index too.
            return CheckResult.UNCONFIRMED
        says_it_is_open = page.posting.deadline is not None
        return CheckResult.UNCONFIRMED if self.dropped_link_counts(key) and not says_it_is_open else CheckResult.STALE

    def dropped_link_counts(self, key: str) -> bool:
        """Not while it is held: the list's word alone never ends a hold."""
        is_dropped = key in self.reading.dropped and key not in self.held.ids
        return is_dropped and is_long_dropped(self.stored[key], self.now)

    def shows_another_job(self, key: str, occurrence_id: int, page: Detail) -> bool:
        one = self.stored.get(key)
        if one and key in self.links and self.links[key].ref != one.ref:
            return False  # Another of its addresses answered, which may be a translation.
        before = last_wording([occurrence_id]).get(occurrence_id)
        return before is not None and is_another_job(before, page.posting)

    def list_later_job(self, key: str, page: Detail) -> None:
        """A job that has taken over a page is a new posting, unless the site has it elsewhere and only suggests it."""
        if key not in self.links:
            return
        title = page.posting.title
        first_job = [self.closed[page_id(key)]] if page_id(key) in self.closed else []
        known = last_wording([*first_job, *(one.id for one in self.stored.values())])
        taken = {wording.title for wording in known.values()} | self.replacing_titles
        if title not in taken and not self.is_past(page.posting.deadline, LONG_PAST):
            self.show(replace(self.links[key], id=f"{page_id(key)}#{digest(title)}"), page)

    def look_for_returns(self, keys: Set[str], note: Callable[[str, Detail | CheckResult], CheckResult]) -> None:
        """Ask for a few of these pages, and for more for as long as they turn out to be back."""
        wanted = [(key, self.links[key].ref) for key in keys & self.links.keys()]
        random.shuffle(wanted)  # So that all get a turn in time.
        wanted = wanted[: settings.LADDER_DETAIL_BUDGET]
        misses = 0
        for key, page in self.asker.ask_each(wanted, CHECK, len(wanted)):
            misses = 0 if note(key, page) is CheckResult.STILL_THERE else misses + 1
            if misses >= MISSES_IN_A_ROW:
                return

    def show(self, row: Row, page: Detail) -> None:
        self.reading.add_row(row)
        self.reading.details[row.id] = page
        self.reading.staged_ids.discard(row.id)

    def is_published(self, key: str) -> bool:
        return key in self.stored and self.stored[key].status == Occurrence.Status.ACTIVE

    def is_past(self, deadline: date | None, by: timedelta) -> bool:
        return deadline is not None and deadline < (self.now - by).date()


def is_stale(one: StoredPosting) -> bool:
    return was_read_in_vain(one) and not one.strikes


def has_rested(one: StoredPosting, now: datetime) -> bool:
    """A rest ends early when the answer would begin to count."""
    has_come_to_count = is_long_dropped(one, now) and not is_long_dropped(one, last_asked(one))
    return has_come_to_count or now - last_asked(one) >= STALE_PAGE_RESTS


def last_asked(one: StoredPosting) -> datetime:
    return max(one.detail_at or NEVER, one.unanswered_at or NEVER)
