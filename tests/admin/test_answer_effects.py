"""An answer's preview, its message and its log entry all say what happens to the public listing."""

import re
from collections import Counter
from dataclasses import replace
from html import unescape

import pytest

from ladder.admin.base import page_of
from ladder.maintenance.integrity import verify
from ladder.reviews.models import ReviewDecision
from tests.admin.conftest import logged_in
from tests.admin.test_actions import QUEUE, act, answer, hold
from tests.scans.test_quarantine import change_employer, rotate

CLAIM = re.compile(r"(\d+) (?:early-career )?jobs?(?: \([^)]*\))? (?:will )?(appear|leave|left|merge)")
EVERY_ANSWER = {
    "mass_expiry_suspected": ["confirm", "keep", "move"],
    "scan_quarantined": ["accept", "reject"],
    "duplicate_suspected": ["merge", "distinct"],
    "source_unreachable": ["retire", "keep", "move"],
    "vendor_incident": ["release"],
}
# What an answer does is the same code whichever way it is given, so a few answers show that a way reports it.
FEW_ANSWERS = {"mass_expiry_suspected": ["confirm", "move"], "duplicate_suspected": ["merge"]}


def claimed(words):
    """How many jobs the words say come and go."""
    assert "public site" in words
    counts = Counter()
    for number, verb in CLAIM.findall(words):
        counts["come" if verb == "appear" else "go"] += int(number)
    return counts


def listed(rig):
    return {job["id"] for job in rig.jobs()}


def difference(before, after):
    return +Counter(come=len(after - before), go=len(before - after))


def message_of(page):
    return unescape(" ".join(str(message) for message in page.context["messages"]))


def forecast_on(page, action):
    forecasts = {name: forecast for name, _, forecast in page.context["answers"]}
    return {**forecasts, "undo": page.context["undo_forecast"]}[action].words


def on_its_page(rig, reviewer, task, action, **more):
    task.refresh_from_db()
    forecast = forecast_on(answer(reviewer, task, "preview", **more), action)
    return forecast, lambda: message_of(answer(reviewer, task, action, **more))


def in_bulk(rig, reviewer, task, action, **more):
    asking = act(reviewer, f"{QUEUE}?show=all", action, [task]).context
    confirmed = {"confirmed": 1, "shown": [shown for _, shown, _ in asking["tasks"]]}
    return asking["effects"][0], lambda: message_of(act(reviewer, f"{QUEUE}?show=all", action, [task], **confirmed))


def by_command(rig, reviewer, task, action, to=""):
    arguments = ["undo", task.pk] if action == "undo" else ["resolve", task.pk, action, "--to", to]
    return rig.text("review", *arguments, "--dry-run"), lambda: rig.text("review", *arguments)


def decide_truthfully(rig, task, action, way=on_its_page, **more):
    """Returns the forecast, once it, the message and the log have been held against the listing."""
    before = listed(rig)
    forecast, carry_out = way(rig, logged_in("reviewer"), task, action, **more)
    assert listed(rig) == before

    message = carry_out()

    happened = difference(before, listed(rig))
    assert claimed(forecast) == happened
    assert claimed(message) == happened
    assert claimed(task.decisions.filter(action=action).latest("pk").outcome) == happened
    return forecast


def assert_sound():
    assert [check for check in verify() if check.breaches] == []


@pytest.mark.parametrize(
    ("way", "answers"),
    [
        pytest.param(on_its_page, EVERY_ANSWER, id="every answer on its page"),
        pytest.param(in_bulk, FEW_ANSWERS, id="a few in bulk"),
        pytest.param(by_command, FEW_ANSWERS, id="a few by command"),
        pytest.param(in_bulk, EVERY_ANSWER, id="every answer in bulk", marks=pytest.mark.exhaustive),
        pytest.param(by_command, EVERY_ANSWER, id="every answer by command", marks=pytest.mark.exhaustive),
    ],
)
def test_every_answer_and_its_undo_say_what_they_do(rig, tasks, way, answers):
    before = listed(rig)

    for kind, actions in answers.items():
        for action in actions:
            if action == "move" and way is in_bulk:
                continue
            more = {"to": f"jobs.lever.co/new{tasks[kind].pk}"} if action == "move" else {}
            decide_truthfully(rig, tasks[kind], action, way, **more)
            decide_truthfully(rig, tasks[kind], "undo", way)

    assert listed(rig) == before
    assert_sound()


def test_accepting_tells_of_a_third_strike(rig):
    watched = rig.watch(jobs=6)
    watched.take_down(1)
    watched.scan(times=2)
    rotate(watched)
    watched.scan()

    forecast = decide_truthfully(rig, rig.tasks()[0], "accept")

    assert claimed(forecast) == {"go": 1}
    assert "That is the third strike for 1 posting, which closes." in forecast


def rotated_and_halved(rig):
    watched = rig.watch(jobs=11)
    watched.take_down(5)
    rotate(watched)
    watched.scan()
    return rig.tasks()[0]


def test_accepting_tells_of_the_breaker_and_undoing_takes_its_hold_and_task_away(rig):
    task = rotated_and_halved(rig)

    accepting = decide_truthfully(rig, task, "accept")
    undoing = decide_truthfully(rig, task, "undo")

    assert "5 missing postings are held" in accepting
    assert "1 review task will open (mass expiry suspected)" in accepting
    assert "1 review task will close (mass expiry suspected)" in undoing
    assert rig.tasks() == [task]
    assert_sound()


def test_an_acceptance_as_the_first_release_stored_it_is_shown_and_undone(rig):
    task = rotated_and_halved(rig)
    rig.run("review", "resolve", task.pk, "accept")
    stored = task.decisions.get()
    del stored.effect["scan"]["held_before"]
    del stored.effect["scan"]["last_success_before"]
    stored.pk = None  # Decisions cannot be changed, so the older shape is added as the task's latest.
    stored.save()

    decide_truthfully(rig, task, "undo")

    assert rig.tasks() == [task]
    assert_sound()


def test_accepting_another_employer_says_under_whose_name_its_jobs_appear(rig):
    watched = rig.watch(jobs=4, company="Acme")
    change_employer(watched)
    watched.scan()

    forecast = decide_truthfully(rig, rig.tasks()[0], "accept")

    assert "The jobs of “Someone Else” are published under the name Acme." in forecast
    assert claimed(forecast) == {"come": 5, "go": 4}


def test_undoing_an_acceptance_restores_the_hold_that_it_ended(rig):
    watched = rig.watch(jobs=8)
    watched.take_down(5)
    watched.scan()
    change_employer(watched)
    watched.scan()
    task = rig.tasks()[-1]
    decide_truthfully(rig, task, "accept")

    decide_truthfully(rig, task, "undo")

    assert len(watched.source.holds.get(ended_at=None).held) == 5
    assert_sound()


@pytest.mark.parametrize("scanned_since", [False, True])
def test_an_undone_acceptance_is_not_the_sources_last_success(rig, scanned_since):
    watched = rig.watch(jobs=4)
    change_employer(watched)
    watched.scan()
    [task] = rig.tasks()
    last_real_success = watched.source.last_success_at
    rig.run("review", "resolve", task.pk, "accept")
    assert watched.source.last_success_at > last_real_success
    if scanned_since:
        watched.scan()
        last_real_success = watched.source.last_success_at

    rig.run("review", "undo", task.pk)

    assert watched.source.last_success_at == last_real_success


def test_a_bulk_answer_counts_a_job_that_only_all_its_tasks_together_close(rig):
    boards = [rig.watch(vendor, company="Acme") for vendor in ("greenhouse", "lever")]
    for watched in boards:
        watched.board.add("Risk Intern", location="Paris", description="<p>The same role</p>")
        watched.scan()
        watched.break_with("not_found")
    rig.wait(days=4)
    rig.run("scan")
    reviewer = logged_in("reviewer")
    tasks = rig.tasks()
    assert len(rig.jobs()) == 1

    for action, happens in (("retire", {"go": 1}), ("undo", {"come": 1})):
        before = listed(rig)
        asking = act(reviewer, f"{QUEUE}?show=all", action, tasks).context
        shown = [entry for _, entry, _ in asking["tasks"]]
        done = act(reviewer, f"{QUEUE}?show=all", action, tasks, confirmed=1, shown=shown)

        assert difference(before, listed(rig)) == happens
        assert claimed(asking["effects"][0]) == happens
        assert claimed(message_of(done)) == happens


def test_the_preview_of_a_move_that_would_be_refused_says_so(rig):
    task = hold(rig).task
    other = rig.watch("lever", 1, company="Another firm")

    page = answer(logged_in("reviewer"), task, "preview", to=rig.simulator.url(other.board))

    assert f"This would be refused. {other.name} belongs to Another firm." in page.text
    assert "carried" not in page.context


def test_a_large_task_is_previewed_only_when_asked(rig, monkeypatch):
    monkeypatch.setattr("ladder.admin.task_form.MOST_POSTINGS_PREVIEWED", 3)
    task = hold(rig).task
    reviewer = logged_in("reviewer")

    assert "will leave" not in reviewer.get(page_of(task)).text
    assert "will leave" in answer(reviewer, task, "preview").text


def test_an_undo_is_refused_with_a_link_to_the_later_answer_in_its_way(rig):
    watched = rig.watch(jobs=4)
    reviewer = logged_in("reviewer")
    accepted = []
    for _ in range(2):
        rotate(watched)
        watched.scan()
        accepted += rig.tasks()
        answer(reviewer, accepted[-1], "accept")
    first, second = accepted
    first.refresh_from_db()

    page = answer(reviewer, first, "undo")

    assert f'<a href="{page_of(second)}">' in message_of(page)
    assert len(rig.jobs()) == 4
    decide_truthfully(rig, second, "undo")
    decide_truthfully(rig, first, "undo")
    assert len(rig.jobs()) == 4


def test_a_closed_task_neither_shows_nor_undoes_a_later_quarantine(rig):
    watched = rig.watch(jobs=4)
    reviewer = logged_in("reviewer")
    rotate(watched)
    rejected = watched.scan()
    [task] = rig.tasks()
    answer(reviewer, task, "reject")
    task.refresh_from_db()
    rotate(watched, step=-5000)
    watched.scan()
    change_employer(watched)
    watched.scan()

    page = answer(reviewer, task, "undo")

    assert "The quarantine that was rejected is over" in message_of(page)
    assert page.context["response"].scan == rejected


def test_undoing_a_confirmation_reopens_nothing_on_a_source_retired_since(rig):
    watched = hold(rig)
    reviewer = logged_in("operator")
    answer(reviewer, watched.task, "confirm")
    watched.task.refresh_from_db()
    act(reviewer, "/admin/sources/source/", "retire", [watched.source], confirmed=1)

    assert "is retired. Resume it first" in message_of(answer(reviewer, watched.task, "undo"))
    assert rig.jobs() == []


@pytest.mark.parametrize("kept", [False, True])
def test_undoing_a_retirement_restores_the_hold(rig, kept):
    watched = hold(rig)
    if kept:
        rig.run("review", "resolve", watched.task.pk, "keep")
    watched.break_with("not_found")
    rig.wait(days=4)
    rig.run("scan")
    task = rig.tasks()[-1]
    decide_truthfully(rig, task, "retire")

    decide_truthfully(rig, task, "undo")

    restored = watched.source.holds.get(ended_at=None)
    assert len(restored.held) == 4
    assert restored.needs_review is not kept
    assert_sound()


@pytest.fixture
def third_copy(rig):
    """The task that a third copy raises, after two were judged distinct."""
    watched = rig.watch("lever", 1)
    [original] = watched.board.live
    watched.board.jobs["8"] = replace(original, id="8")
    watched.scan()
    rig.run("review", "resolve", rig.tasks()[0].pk, "distinct", "--by", "ann", "--note", "Two teams")
    watched.board.jobs["9"] = replace(original, id="9")
    watched.scan()
    return rig.tasks()[0]


def test_a_third_copy_shows_the_earlier_answer_and_that_merging_overrules_it(rig, third_copy):
    page = logged_in("reviewer").get(page_of(third_copy))

    assert "Copies 1, 2 were judged distinct" in page.text
    assert "Two teams" in page.text
    assert "This overrules ann" in forecast_on(page, "merge")


def test_copies_can_be_grouped(rig, third_copy):
    forecast = decide_truthfully(rig, third_copy, "group", group=["A", "B", "A"])

    assert "overrules" not in forecast
    assert len(rig.jobs()) == 2
    assert rig.tasks() == []
    decide_truthfully(rig, third_copy, "undo")
    assert rig.tasks() == [third_copy]


def test_an_overruled_answer_is_undone_only_after_the_one_that_overruled_it(rig, third_copy):
    reviewer = logged_in("reviewer")
    answer(reviewer, third_copy, "merge")

    page = answer(reviewer, ReviewDecision.objects.get(action="distinct").task, "undo")

    assert f'<a href="{page_of(third_copy)}">' in message_of(page)
    assert len(rig.jobs()) == 1


def trouble_of(source):
    return logged_in("viewer").get(page_of(source)).context["error"]


def test_a_hold_that_an_acceptance_opens_counts_the_whole_board_and_goes_with_its_undo(rig):
    task = rotated_and_halved(rig)

    rig.run("review", "resolve", task.pk, "accept")
    assert trouble_of(task.source) == "5 of 11 open postings are missing, and are held."

    decide_truthfully(rig, task, "undo")
    assert trouble_of(task.source) == task.summary


def test_a_source_says_why_it_is_in_error_after_an_acceptance_is_undone(rig):
    watched = rig.watch(jobs=4)
    rotate(watched)
    watched.scan()
    [task] = rig.tasks()
    rig.run("review", "resolve", task.pk, "accept")
    assert trouble_of(task.source) == ""

    decide_truthfully(rig, task, "undo")

    assert trouble_of(task.source) == task.summary
