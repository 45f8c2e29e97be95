"""An answer to a duplicate task reads what it can bear on, and not the company's other tasks."""

import pytest
from django.db import connection

from ladder.answers import decide
from tests.identity.test_matching import post, scan


def rows_read_by(work):
    counts = []

    def counting(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        counts.append(max(0, context["cursor"].rowcount))
        return result

    with connection.execute_wrapper(counting):
        work()
    return len(counts), sum(counts)


def twins(rig, company, count):
    watched = rig.watch(company=company)
    for number in [*range(count)] * 2:
        post(watched, f"Team {number} Intern", description=f"<p>Build what team {number} needs.</p>")
    watched.scan()
    return [task for task in rig.tasks() if task.source_id == watched.source_id]


@pytest.mark.parametrize("action", ["merge", "distinct"])
def test_an_answer_and_its_undoing_cost_the_same_however_many_tasks_are_open(rig, action):
    few, many = twins(rig, "Acme", 2), twins(rig, "Globex", 20)

    def answer_and_undo(task):
        decide.resolve(task.pk, action, by="reviewer1")
        decide.undo(task.pk, by="reviewer1")

    assert (len(few), len(many)) == (2, 20)
    assert rows_read_by(lambda: answer_and_undo(many[0])) == rows_read_by(lambda: answer_and_undo(few[0]))
    assert len(rig.tasks()) == 22


def test_an_undo_finds_the_task_that_has_since_asked_about_its_jobs_under_other_titles(rig):
    boards = [rig.watch(company="Acme") for _ in range(3)]
    post(boards[0], "Data Intern", "R-1001", description="<p>First.</p>")
    scan(boards[0])
    post(boards[1], "Sales Intern", "R-2002", description="<p>Second.</p>")
    post(boards[2], "Sales Intern", "R-2002", description="<p>Third.</p>", location="Nairobi, Kenya")
    scan(*boards[1:])
    [answered] = rig.tasks()
    decide.resolve(answered.pk, "merge", by="reviewer1")
    boards[0].board.live[0].title = "Sales Intern, Data"
    boards[0].board.live[0].description = "<p>Second.</p>"
    scan(boards[0])
    [later] = rig.tasks()

    decide.undo(answered.pk, by="reviewer1")

    assert [(task.pk, len(task.evidence["occurrences"])) for task in rig.tasks()] == [(later.pk, 3)]
