"""Asking the vendor for one posting, and what its answer proves."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from django.utils import timezone

from scans.gateway.client import Forbidden, Gateway
from scans.gateway.transport import Reply
from scans.models import Snapshot
from scans.reading import CheckResult, Detail, Reading
from scans.recorder import Recorder
from sources.adapters.types import BrokenResponse, Request, Row
from sources.models import Source
from sources.text import text

CHECK = Snapshot.Purpose.CHECK
GIVE_UP_AFTER_FAILURES = 5
# An index names pages that are no postings, so there only a long run of failures means trouble.
GIVE_UP_ON_AN_INDEX_AFTER = 50
CONTROLS_TRIED = 3
# A posting's id, and what else the request for it needs.
Wanted = tuple[str, str]


def can_ask(source: Source) -> bool:
    """Whether its vendor has a request for one posting."""
    return source.adapter.detail_request(source.board, "id", "/ref") is not None


class Asker:
    def __init__(self, source: Source, reading: Reading, gateway: Gateway, recorder: Recorder) -> None:
        self.source = source
        self.adapter = source.adapter
        self.reading = reading
        self.board = reading.board_list.board
        self.rows = dict(reading.board_list.rows)  # With those that are set aside later.
        self.gateway = gateway
        self.recorder = recorder
        self.now = timezone.now()
        self.shown: dict[str, Detail] = {}  # The pages that this scan has been given.
        self.has_asked_for_controls = False
        self.can_ask = can_ask(source)
        self.host = next(self.adapter.walk(self.board)).host

    def ask_each(
        self, wanted: Sequence[Wanted], purpose: str, budget: int
    ) -> Iterator[tuple[str, Detail | CheckResult]]:
        """Each posting's id and answer, until the budget is spent or requests keep failing."""
        allowed = self.gateway.quota(self.host, purpose, min(budget, len(wanted)))
        self.reading.work_pending |= budget > 0 and len(wanted) > allowed
        patience = GIVE_UP_ON_AN_INDEX_AFTER if self.adapter.list_may_lag else GIVE_UP_AFTER_FAILURES
        failures = 0
        for posting_id, ref in wanted[:allowed]:
            answer = self.ask_everywhere(posting_id, ref, purpose)
            if isinstance(answer, Detail):
                self.shown[posting_id] = answer
            yield posting_id, answer
            # Presence comes from the list, so "gone" in place of a description is only a failed request.
            is_definite = isinstance(answer, Detail) or (answer is CheckResult.GONE and purpose == CHECK)
            failures = 0 if is_definite else failures + 1
            if failures >= patience:
                return

    def ask_everywhere(self, posting_id: str, ref: str, purpose: str) -> Detail | CheckResult:
        """A posting with several addresses is gone only if each says so."""
        row = self.rows.get(posting_id)
        answers = set()
        for address in (ref, *(row.other_refs if row else ())):
            answer = self.ask(posting_id, address, purpose)
            if isinstance(answer, Detail):
                if row:
                    row.ref = address
                return answer
            answers.add(answer)
        return next(one for one in (CheckResult.NONE, CheckResult.NOT_SHOWN, CheckResult.GONE) if one in answers)

    def ask(self, posting_id: str, ref: str, purpose: str) -> Detail | CheckResult:
        request = self.adapter.detail_request(self.board, posting_id, ref)
        reply = self.fetch(request, purpose) if request else None
        if reply is None:
            return CheckResult.NONE
        if self.adapter.is_gone(reply.status, reply.body):
            return CheckResult.GONE
        if reply.status == 200:
            return self.read_page(posting_id, reply)
        return CheckResult.NOT_SHOWN if is_redirect(reply) else CheckResult.NONE

    def fetch(self, request: Request, purpose: str) -> Reply | None:
        """The reply, after a redirect that the adapter follows. None if robots.txt forbids the request."""
        try:
            reply = self.gateway.fetch(request, purpose, retry=False)
            onward = is_redirect(reply) and self.adapter.follow(request, text(reply.headers.get("Location")))
            return self.gateway.fetch(onward, purpose, retry=False) if onward else reply
        except Forbidden as refusal:
            if refusal.reason == "robots":
                return None
            raise

    def read_page(self, posting_id: str, reply: Reply) -> Detail | CheckResult:
        try:
            posting = self.adapter.read_detail(self.board, reply.content)
        except BrokenResponse:
            return CheckResult.NOT_SHOWN
        # The page of a filled job may show similar ones in its place.
        shown = self.adapter.id_of(posting)
        if shown != page_id(posting_id) and shown in self.rows:
            return CheckResult.NOT_SHOWN
        return Detail(posting, self.recorder.snapshot_id, self.now)

    def confirm_gone(self, controls: Iterable[Row], is_live: Callable[[str, Detail], bool]) -> None:
        """A broken service can call everything gone. So that counts only if it shows a live posting too.

        Call it after each answer: a vendor that throttles may end the checks at any point.
        """
        unconfirmed = self.reading.answered(CheckResult.UNCONFIRMED)
        if not unconfirmed:
            return
        has_shown_one = any(is_live(key, page) for key, page in self.shown.items())
        if has_shown_one or self.finds_a_live_posting(controls, is_live):
            self.reading.checks.update(dict.fromkeys(unconfirmed, CheckResult.GONE))

    def finds_a_live_posting(self, controls: Iterable[Row], is_live: Callable[[str, Detail], bool]) -> bool:
        if self.has_asked_for_controls:
            return False
        self.has_asked_for_controls = True
        rows = list(controls)
        # Each scan starts further on, so that a few odd postings block nothing.
        start = self.source.generation * CONTROLS_TRIED % max(1, len(rows))
        for control in (rows[start:] + rows[:start])[:CONTROLS_TRIED]:
            page = self.ask(control.id, control.ref, CHECK)
            if isinstance(page, Detail) and is_live(control.id, page):
                self.shown[control.id] = page
                return True
        return False


def is_redirect(reply: Reply) -> bool:
    return 300 <= reply.status < 400


def page_id(posting_id: str) -> str:
    """A later job at a reused address has that address's id, then `#` and a digest of its title."""
    return posting_id.partition("#")[0]
