"""Requests for single postings, after the list: direct checks and detail pages. None of them is required."""

import random
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.utils import timezone

from scans.believability import quarantine_reason
from scans.evidence import compare
from scans.gateway.client import Forbidden, Gateway
from scans.models import Body, Revision, Snapshot
from scans.reading import Detail, Reading
from scans.recorder import Recorder
from scans.stored_postings import StoredPosting, open_postings
from sources.adapters.types import BrokenResponse, Row
from sources.facts.level import Level, level_of_title
from sources.models import Source
from sources.text import text

DETAIL_OLD_AFTER = timedelta(days=14)
INDEX_TRUSTED_FOR = timedelta(days=1)
CLOSED_RECHECKS = 5
GIVE_UP_AFTER_FAILURES = 5
NEVER = datetime.min.replace(tzinfo=UTC)
DETAIL_ORDER = {Level.INTERNSHIP: 0, Level.NEW_GRAD: 0, Level.UNKNOWN: 1, Level.EXPERIENCED: 2}


class Gone:
    pass


class FollowUp:
    def __init__(self, source: Source, reading: Reading, gateway: Gateway, recorder: Recorder) -> None:
        self.source = source
        self.adapter = source.adapter
        self.reading = reading
        self.board = reading.listing.board
        self.rows = dict(reading.listing.rows)  # With those that are set aside later.
        self.gateway = gateway
        self.recorder = recorder
        self.now = timezone.now()

    def run(self) -> None:
        if not (self.reading.listing.doubt or self.adapter.needs_details):
            return
        known = open_postings(self.source.pk)
        # Running out of time or patience ends these requests, and leaves the list as good as it was.
        lagging = self.set_aside_lagging(known) if self.adapter.list_may_lag else {}
        with suppress(BrokenResponse):
            if self.reading.listing.doubt:
                self.check_missing(known, lagging)
            # Nothing of a scan that is not believed is applied, so its details would be fetched for nothing.
            if self.adapter.needs_details and not quarantine_reason(compare(self.reading, known, self.source)):
                self.fetch_details(known)
        if self.adapter.needs_details and self.source.read_with not in ("", self.source.versions):
            self.reread_details(known)

    def set_aside_lagging(self, known: dict[str, StoredPosting]) -> dict[str, Row]:
        """An index can go on naming a page that is gone. So a posting in doubt, or unread for a day, is asked for."""
        bare = {key: row for key, row in self.reading.listed.items() if not row.title}
        closed = self.source.occurrences.filter(status="expired", external_id__any=bare.keys() - known.keys())
        lagging = {key: bare[key] for key in closed.values_list("external_id", flat=True)}
        for key in bare.keys() & known.keys():
            one = known[key]
            is_due = self.now - one.detail_at > INDEX_TRUSTED_FOR if one.detail_at else one.status == "active"
            if one.strikes or is_due:
                lagging[key] = bare[key]
        for row in lagging.values():
            self.reading.set_aside(row)
        for key in bare.keys() & known.keys():  # Stay with the address that answered last.
            row, ref = bare[key], known[key].ref
            if ref in row.other_refs:
                row.ref, row.other_refs = ref, (row.ref, *(other for other in row.other_refs if other != ref))
        return lagging

    def ask(self, posting_id: str, ref: str, purpose: str) -> Detail | Gone | None:
        request = self.adapter.detail_request(self.board, posting_id, ref)
        if request is None:
            return None
        try:
            reply = self.gateway.fetch(request, purpose, retry=False)
            if onward := 300 <= reply.status < 400 and self.adapter.follow(
                request, text(reply.headers.get("Location"))
            ):
                reply = self.gateway.fetch(onward, purpose, retry=False)
        except Forbidden as refusal:
            if refusal.reason == "robots":
                return None
            raise
        if self.adapter.is_gone(reply.status, reply.body):
            return Gone()
        with suppress(BrokenResponse):
            if reply.status == 200:
                posting = self.adapter.read_detail(self.board, reply.body)
                # The page of a filled job may show similar ones in its place.
                shown = self.adapter.id_of(posting)
                if shown == posting_id or shown not in self.rows:
                    return Detail(posting, self.recorder.snapshot_id, self.now)
        return None

    def ask_everywhere(self, posting_id: str, ref: str, purpose: str) -> Detail | Gone | None:
        """A posting with several addresses is gone only if each says so."""
        row = self.rows.get(posting_id)
        answers = []
        for address in (ref, *(row.other_refs if row else ())):
            answers.append(answer := self.ask(posting_id, address, purpose))
            if isinstance(answer, Detail):
                if row:
                    row.ref = address
                return answer
        return Gone() if all(answers) else None

    def ask_each(self, wanted: list[tuple[str, str]], purpose: str, budget: int) -> Iterator[tuple[str, Detail | Gone]]:
        """The definite answers for (id, ref) pairs, until the budget is spent or requests keep failing."""
        self.reading.work_pending |= len(wanted) > budget > 0
        failures = 0.0
        for posting_id, ref in wanted[:budget]:
            answer = self.ask_everywhere(posting_id, ref, purpose)
            # Presence comes from the list, so for a listed posting "gone" is only a failed request.
            if answer is None or (isinstance(answer, Gone) and posting_id in self.reading.listed):
                self.reading.unanswered.add(posting_id)
                # An index names pages that are no postings, so there only a run of many means trouble.
                failures += 0.1 if self.adapter.list_may_lag else 1
                if failures >= GIVE_UP_AFTER_FAILURES:
                    return
            else:
                failures = 0
                yield posting_id, answer

    def check_missing(self, known: dict[str, StoredPosting], lagging: dict[str, Row]) -> None:
        listing = self.reading.listing
        missing = [one for key, one in known.items() if key not in listing.rows and not listing.has_stub_for(key)]
        missing.sort(key=lambda one: (max(one.last_seen_at or self.now, one.unanswered_at or NEVER), one.id))
        closed = [row for key, row in lagging.items() if key not in known]
        random.shuffle(closed)  # They come last, and all get a turn in time.
        wanted = [(one.external_id, lagging.get(one.external_id, one).ref) for one in missing]
        wanted += [(row.id, row.ref) for row in closed[:CLOSED_RECHECKS]]
        gone: set[str] = set()
        lives = False
        for posting_id, answer in self.ask_each(wanted, Snapshot.Purpose.CHECK, settings.LADDER_CHECK_BUDGET):
            if isinstance(answer, Detail) and posting_id in lagging:
                self.reading.restore(lagging[posting_id])
                self.reading.details[posting_id] = answer
                lives = True
            elif isinstance(answer, Gone) or self.has_run_out(answer):
                gone.add(posting_id)
            else:
                self.reading.still_there.add(posting_id)
                lives = True
        # A broken detail service can call everything gone. Believe it only if it shows a live posting too.
        if gone and (lives or self.knows_a_listed_posting()):
            self.reading.gone = gone
        else:
            self.reading.unanswered |= gone

    def has_run_out(self, answer: Detail) -> bool:
        """Out of the index and past its own date. The date alone is not believed: live pages carry stale ones."""
        deadline = answer.posting.deadline
        return self.adapter.list_may_lag and deadline is not None and deadline < (self.now - timedelta(days=1)).date()

    def knows_a_listed_posting(self) -> bool:
        listed = list(self.reading.listed.values())
        if not listed:
            return False
        control = listed[self.source.generation % len(listed)]  # In turn, so that one odd posting blocks nothing.
        return isinstance(self.ask(control.id, control.ref, Snapshot.Purpose.CHECK), Detail)

    def fetch_details(self, known: dict[str, StoredPosting]) -> None:
        queue: list[tuple[datetime, int, datetime, int, Row]] = []
        for row in self.reading.listed.values():
            one = known.get(row.id)
            if row.id not in self.reading.details and self.wants_detail(row, one):
                # A row with no title is listed only once its page is read, and its address hints at what it is.
                level = level_of_title(row.title or row.ref.replace("-", " ").replace("/", " "))
                if level is not Level.EXPERIENCED or not row.title or settings.LADDER_SENIOR_DETAILS:
                    failed_at = (one and one.unanswered_at) or NEVER
                    queue.append((failed_at, DETAIL_ORDER[level], (one and one.detail_at) or NEVER, len(queue), row))
        wanted = [(row.id, row.ref) for *_, row in sorted(queue)]
        for posting_id, answer in self.ask_each(wanted, Snapshot.Purpose.DETAIL, settings.LADDER_DETAIL_BUDGET):
            if isinstance(answer, Detail):
                self.reading.details[posting_id] = answer

    def wants_detail(self, row: Row, known: StoredPosting | None) -> bool:
        if row.described and self.adapter.list_may_lag:
            return False
        if known is None or known.detail_at is None:
            return True
        return (bool(row.title) and row.digest != known.row_digest) or self.now - known.detail_at > DETAIL_OLD_AFTER

    def reread_details(self, known: dict[str, StoredPosting]) -> None:
        """Read the stored detail pages again with a newer adapter, without asking the vendor."""
        revisions = Revision.objects.filter(occurrence__any=[one.id for one in known.values()], row=None)
        latest = revisions.order_by("occurrence", "-pk").distinct("occurrence")
        stored = latest.values_list("occurrence__external_id", "snapshot", "snapshot__body__compressed")
        for posting_id, snapshot_id, compressed in stored:
            fetched_at = known[posting_id].detail_at
            if compressed and fetched_at and posting_id not in self.reading.details:
                with suppress(BrokenResponse):
                    posting = self.adapter.read_detail(self.board, Body(compressed=compressed).content)
                    self.reading.details[posting_id] = Detail(posting, snapshot_id, fetched_at)
