"""Random histories through the real pipeline and PostgreSQL, checked at each step against an independent model."""

import random
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle

import pytest
from django.db import transaction
from django.test import override_settings
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from jobs.models import SearchDocument
from jobs.projector import project
from ladder.answers import decide
from ladder.maintenance import retention, upkeep
from ladder.maintenance.integrity import verify
from ladder.pipeline import scanning
from ladder.simulator import FAULTS
from scans.claim import claim
from sources.adapters import proof
from tests.machine.model import KEEP, Model, Seen
from tests.rig import VENDORS, combinations

PAGE_SIZES = {"smartrecruiters": 3, "workday": 20}
STALLS = {"timeout": {"LADDER_READ_SECONDS": 0.03}, "drip": {"LADDER_RESPONSE_SECONDS": 0.05}}
DROPS_ROWS = ["missing_ids", "later_page_empty", "later_page_repeats"]


@dataclass
class Walk:
    scan: object
    reading: object
    generation: int
    seen: Seen | None  # None if the walk was broken.


class History(RuleBasedStateMachine):
    def __init__(self, rig, tally):
        super().__init__()
        self.rig, self.tally, self.hours, self.walks, self.away, self.undo = rig, tally, 0, [], [], None
        self.cleanup = ExitStack()
        self.cleanup.enter_context(transaction.atomic())
        rig.simulator.reset()

    def teardown(self):
        try:
            if sys.exception() is None and hasattr(self, "board"):
                self.every_doubt_ends()
                assert [check for check in verify() if check.breaches] == []
        finally:
            transaction.set_rollback(True)
            self.cleanup.close()

    @initialize(seed=st.integers(0, 2**32), size=st.sampled_from([7, 3, 4, 1, 23]), etags=st.booleans())
    def add_a_board(self, seed, size, etags):
        # Hypothesis favours a few values of each choice. These must be spread evenly.
        self.random = random.Random(seed)
        self.faults = cycle(self.random.sample([*FAULTS, *DROPS_ROWS], len(FAULTS) + len(DROPS_ROWS)))
        self.set_up(self.random.choice(VENDORS), size, etags)

    def set_up(self, vendor, size, etags):
        cap = PAGE_SIZES[vendor] if vendor == "smartrecruiters" else None
        self.watched = self.rig.watch(vendor, size, scan=False, etags=etags and vendor != "workday", cap=cap)
        self.board, self.model = self.watched.board, Model(zero_is_ambiguous=vendor == "smartrecruiters")
        self.scan(None, 1)

    @rule(add=st.integers(0, 2), share=st.sampled_from([0, 0.2, 0.5, 0.7, 1]), unlist=st.booleans())
    def change_the_board(self, add, share, unlist):
        for job in self.board.live[: round(len(self.board.live) * share)]:
            self.away.append(job)
            job.listed = False
            if not unlist:
                self.board.remove(job)
        self.board.fill(add)

    @precondition(lambda self: self.away)
    @rule(count=st.integers(1, 12))
    def bring_postings_back(self, count):
        returning, self.away = self.away[:count], self.away[count:]
        for job in returning:
            job.listed = True
        self.watched.put_back(returning)

    @rule(times=st.integers(1, 3))
    def scan_with_faults(self, times):
        for _ in range(3):
            self.scan(next(self.faults), times)

    @rule(faulty=st.booleans())
    def start_a_slow_worker(self, faulty):
        self.start_a_worker(next(self.faults) if faulty else None)

    @rule()
    def overtake_a_worker(self):
        self.start_a_worker(None)
        self.change_the_board(1, 0.2, unlist=False)
        self.scan(None, 1)
        self.finish_a_worker(-1)

    def scan(self, fault, times):
        for _ in range(times):
            self.start_a_worker(fault)
            self.finish_a_worker(-1)

    @rule(share=st.sampled_from([0.3, 0.7, 1]), times=st.integers(1, 3))
    def lose_postings_and_answer_any_task(self, share, times):
        """The steps that lead to a review, which would seldom be drawn one after another."""
        self.change_the_board(0, share, unlist=False)
        self.scan(None, times)
        if self.model.asking:
            self.review(self.random.choice(["confirm", "keep"]))
            if self.random.random() < 0.5:
                self.undo_the_review()

    @rule(times=st.integers(1, 3))
    def scan_cleanly(self, times):
        self.scan(None, times)

    def start_a_worker(self, fault):
        self.watched.break_with(fault)
        self.model.generation += 1
        self.rig.simulator.calls.clear()
        scan = claim(self.watched.source_id, timezone.now(), only_if_due=False)
        with override_settings(**STALLS.get(fault, {})):
            reading = scanning.walk(scan)
        self.walks.append(Walk(scan, reading, self.model.generation, self.what_it_saw(fault)))
        self.model.troubled_at = self.hours
        for key in self.board.jobs.keys() & self.model.postings.keys():
            self.model.postings[key].glimpsed_at = self.hours
        self.tally[fault] += 1

    def what_it_saw(self, fault):
        live = [job.id for job in self.board.live]
        unlisted = self.board.jobs.keys() - set(live) if self.board.vendor == "ashby" else set()
        asked = set() if fault == "details_fail" else {call.posting for call in self.rig.calls("detail")}
        checks = {"still_there": asked.intersection(live), "called_gone": asked.difference(live)}
        if fault in ("says_empty", "says_less_than_half"):
            shown = max(0, len(live) - 1) // 2 if fault != "says_empty" else 0
            return Seen(set(live[:shown]), set(), True, **checks)
        page_size = PAGE_SIZES.get(self.board.vendor, 1000)
        harmless = {
            None: True,
            "details_fail": True,
            "missing_ids": not live and not unlisted,
            "unasked_304": self.rig.calls("list")[-1].status != 304
            or "if-none-match" in self.rig.calls("list")[-1].headers,
        }
        if len(live) <= page_size if str(fault).startswith("later_page") else harmless.get(fault, False):
            return Seen(set(live), unlisted, True, **checks)
        # SmartRecruiters echoes its offset, so a repeated page shows itself.
        only_first_page = fault == "later_page_empty" or (fault, self.board.vendor) == ("later_page_repeats", "workday")
        if only_first_page and page_size * 2 >= len(live):
            return Seen(set(live[:page_size]), set(), False, **checks)
        return None

    @precondition(lambda self: self.walks)
    @rule(which=st.sampled_from([0, -1]))
    def finish_a_worker(self, which):
        walk = self.walks.pop(which)
        if walk.reading:
            scanning.commit(walk.scan, walk.reading)
        self.undo, self.model.troubled_at = None, self.hours
        if walk.seen is None:
            assert walk.scan.state in ("failed", "partial"), "a broken walk was believed"
        elif walk.generation != self.model.generation:
            assert walk.scan.state == "stale", "an overtaken walk was applied"
        else:
            expected = self.model.complete_scan(walk.seen, self.hours)
            assert walk.scan.state == expected, f"a whole walk should have been {expected}"
            closed_by_checks = self.model.open - self.watched.ids()
            assert closed_by_checks <= self.model.proven_gone(), "a posting closed without proof"
            self.model.close(closed_by_checks)
            self.tally["closed by checks"] += len(closed_by_checks)
            self.tally["unproven"] += not walk.seen.is_proven
        self.tally.update([str(walk.scan.state)] + ["expired"] * walk.scan.expired + ["reopened"] * walk.scan.reopened)
        self.compare()

    @precondition(lambda self: self.hours < 240 * 24)
    @rule(hours=st.sampled_from([1.5, 4 * 24 + 1, 8 * 24 + 1, 31 * 24 + 1]))
    def jump_the_clock(self, hours):
        self.rig.wait(hours=hours)
        self.hours += hours
        must, may = self.model.backstop_bounds(self.hours)
        assert upkeep.run_upkeep(try_due_first=False).errors == []
        taken = self.model.open - self.watched.ids()
        assert must <= taken <= may, "the backstop took the wrong postings"
        self.model.close(taken)
        self.model.asking |= self.model.kept_at is not None and self.hours - self.model.kept_at >= KEEP
        retention.prune()
        self.undo = None
        self.tally["aged out"] += len(taken)
        self.compare()

    @precondition(lambda self: self.model.asking)
    @rule(action=st.sampled_from(["confirm", "keep"]))
    def review(self, action):
        [task] = self.hold_tasks()
        decide.resolve(task.pk, action, by="reviewer")
        self.undo = (task.pk, action, set(self.model.held), set(self.model.kept))
        if action == "confirm":
            self.model.close(set(self.model.held))
        else:
            self.model.asking, self.model.kept_at = False, self.hours
            self.model.kept |= self.model.held
        self.tally[action] += 1
        self.compare()

    @precondition(lambda self: self.undo)
    @rule()
    def undo_the_review(self):
        (task_id, action, held, kept_before), self.undo = self.undo, None
        decide.undo(task_id, by="reviewer")
        if action == "confirm":
            self.model.hold_again(held, self.hours)
        else:
            self.model.kept = kept_before
        self.model.asking = True
        self.tally["undo"] += 1
        self.compare()

    def every_doubt_ends(self):
        """Once the faults stop, Ladder comes to list exactly what is live, with no reviewer."""
        while self.walks:
            self.finish_a_worker(0)
        live = {job.id for job in self.board.live}
        for _ in range(3):
            self.scan(None, 1)
            self.jump_the_clock(24)
        self.scan(None, 1)
        can_be_asked = self.board.vendor != "ashby" or self.model.held <= self.board.jobs.keys()
        if live and can_be_asked and not self.model.kept:
            assert self.model.held == set(), "a hold outlasted three days of direct checks"
        for _ in range(2):  # The second time, the backstop does not wait for more scans.
            if self.model.held:
                self.jump_the_clock(31 * 24)
                self.scan(None, 1)
        self.scan(None, 3)
        assert self.watched.ids() == live, "a doubt never ended"
        assert self.rig.tasks() == []
        assert not self.watched.source.is_failing

    def hold_tasks(self):
        return [task for task in self.rig.tasks() if task.kind == "mass_expiry_suspected"]

    def compare(self):
        project()
        stored = self.watched.source.occurrences.still_open().values_list("external_id", "strikes")
        assert dict(stored) == {key: self.model.postings[key].strikes for key in self.model.open}
        assert SearchDocument.objects.filter(status="active").count() == len(self.model.open)
        assert len(self.hold_tasks()) == self.model.asking
        assert (self.watched.source.status == "error") == self.model.asking


def explore(rig, examples):
    """Seeded, so that every run explores the same histories. Gives how often each thing happened."""
    tally = Counter()
    options = settings(
        max_examples=examples,
        stateful_step_count=20,
        deadline=None,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    with override_settings(LADDER_DETAIL_BUDGET=2):
        run_state_machine_as_test(lambda: History(rig, tally), settings=options)
    return tally


def test_the_pipeline_agrees_with_the_model(rig, request):
    tally = explore(rig, request.config.getoption("--histories"))

    events = ["committed", "quarantined", "failed", "stale", "expired", "reopened", "closed by checks"]
    assert [name for name in [*events, "confirm", "keep", "undo"] if not tally[name]] == []
    print(dict(tally))


@pytest.mark.parametrize("vendor", combinations(VENDORS, usual=lambda vendor: vendor in {"greenhouse", "workday"}))
def test_one_history_with_every_fault_agrees_with_the_model(rig, settings, vendor):
    """Random histories need not draw each fault, so this one takes them in turn."""
    settings.LADDER_DETAIL_BUDGET = 2
    history = History(rig, Counter())
    try:
        history.set_up(vendor, 23, etags=True)
        for fault in FAULTS:
            history.change_the_board(2, 0.1, unlist=False)
            history.scan(fault, 1)
            history.scan(None, 1)
        history.jump_the_clock(31 * 24)
    finally:
        history.teardown()

    assert all(history.tally[name] for name in ("committed", "quarantined", "partial", "failed", "expired", "aged out"))


@pytest.mark.parametrize(
    ("safeguard", "replacement", "complaint"),
    [
        ("scans.commit.is_newest", lambda scan, source: True, "an overtaken walk was applied"),
        ("scans.verdict.trips_breaker", lambda evidence: False, "should have been quarantined"),
        (
            "sources.adapters.proof.Tally.board_list",
            lambda tally, board: proof.BoardList(board, tally.rows),
            "a broken walk was believed",
        ),
        ("scans.absences.expire_proven_gone", lambda scan, source, now: set(), "a hold outlasted three days"),
    ],
    ids=["fence", "breaker", "completeness", "end of doubt"],
)
def test_it_fails_without_a_safeguard(rig, monkeypatch, safeguard, replacement, complaint):
    monkeypatch.setattr(safeguard, replacement)

    with pytest.raises(AssertionError, match=complaint):
        explore(rig, 200)
