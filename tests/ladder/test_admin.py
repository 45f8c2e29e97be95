import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from jobs.models import Job
from ladder.admin.base import page_of
from ladder.reviews import decide
from scans.models import Body, Scan
from sources.models import PolicyDecision
from tests.factories import StaffFactory

LISTS = ["sources/source", "sources/policydecision", "scans/scan", "jobs/job", "reviews/reviewtask"]


def logged_in(role, **options):
    client = Client(**options)
    client.force_login(StaffFactory(role=role))
    return client


def hold_a_board(rig, **details):
    watched = rig.watch(**details)
    watched.board.fill(4, title="<script>x()</script> Intern")
    watched.scan()
    watched.take_down(4)
    watched.scan()
    return watched, rig.tasks()[-1]


def answer(client, task, action):
    form = {"action": action, "shown": decide.fingerprint(task), "note": "Checked the site"}
    return client.post(f"/admin/reviews/reviewtask/{task.pk}/decide/", form, follow=True)


def test_a_viewer_sees_every_page_and_outside_markup_stays_text(rig):
    watched, task = hold_a_board(rig, company="<script>y()</script>")
    records = [watched.source, task, Scan.objects.first(), Job.objects.first(), PolicyDecision.objects.first()]
    viewer = logged_in("viewer")

    for path in ["/admin/", *(f"/admin/{name}/" for name in LISTS), *map(page_of, records)]:
        response = viewer.get(path)
        assert response.status_code == 200, path
        assert b"<script>x()" not in response.content
        assert b"<script>y()" not in response.content
    assert b"&lt;script&gt;x()" in viewer.get(page_of(task)).content


def test_the_links_from_a_source_lead_to_its_own_records(rig):
    watched, _ = hold_a_board(rig)
    hold_a_board(rig)
    viewer, source = logged_in("viewer"), watched.source
    lists = [f"scans/scan/?source={source.pk}", f"jobs/job/?company={source.company_id}"]
    lists += [f"reviews/reviewtask/?source={source.pk}&show=all", f"sources/policydecision/?source={source.pk}"]

    assert [viewer.get(f"/admin/{path}").context["cl"].result_count for path in lists] == [2, 4, 1, 2]


def test_a_reviewer_confirms_and_undoes(rig):
    _, task = hold_a_board(rig)
    reviewer = logged_in("reviewer")

    assert b"Expired 4 posting(s)" in answer(reviewer, task, "confirm").content
    assert (rig.jobs(), task.decisions.get().note) == ([], "Checked the site")
    assert b"already closed" in answer(reviewer, task, "confirm").content
    answer(reviewer, task, "undo")
    assert (len(rig.jobs()), rig.tasks()) == (4, [task])


def test_a_decision_on_a_page_that_a_scan_has_outdated_does_nothing(rig):
    watched, task = hold_a_board(rig)
    watched.board.add("Back", id="1001")
    watched.scan()

    assert b"The evidence has changed" in answer(logged_in("reviewer"), task, "confirm").content
    assert len(rig.jobs()) == 4


def test_only_a_reviewers_post_with_its_token_decides(rig):
    _, task = hold_a_board(rig)

    assert answer(logged_in("viewer"), task, "confirm").status_code == 403
    assert answer(logged_in("reviewer", enforce_csrf_checks=True), task, "confirm").status_code == 403
    assert b"Log in" in answer(Client(), task, "confirm").content
    assert logged_in("reviewer").get(f"/admin/reviews/reviewtask/{task.pk}/decide/?action=confirm").status_code == 405
    assert len(rig.jobs()) == 4


@pytest.mark.parametrize(("role", "status"), [("reviewer", "active"), ("operator", "paused")])
def test_only_an_operator_pauses_a_source(rig, role, status):
    watched = rig.watch(jobs=1)

    logged_in(role).post("/admin/sources/source/", {"action": "pause", "_selected_action": watched.source_id})

    assert watched.source.status == status


def test_resuming_a_held_source_shows_its_hold_again(rig):
    watched, _ = hold_a_board(rig)
    for action in ("pause", "resume"):
        logged_in("operator").post("/admin/sources/source/", {"action": action, "_selected_action": watched.source_id})

    assert (watched.source.status, len(rig.tasks())) == ("error", 1)


def test_a_stored_body_is_plain_text_for_staff_alone(rig):
    watched = rig.watch(jobs=1, scan=False)
    watched.break_with("html")
    watched.scan()
    path = f"/admin/scans/scan/body/{Body.objects.get().pk}/"

    response = logged_in("viewer").get(path)

    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("text/plain; charset=utf-8", "nosniff")
    assert b"<h1>Checking your browser" in response.content
    assert Client().get(path).status_code == 302


def test_no_list_asks_more_of_the_database_as_it_grows(rig):
    viewer, counts = logged_in("viewer"), []
    for _ in range(2):
        hold_a_board(rig), hold_a_board(rig)
        with CaptureQueriesContext(connection) as captured:
            for name in LISTS:
                viewer.get(f"/admin/{name}/")
        counts.append(len(captured))

    assert counts[0] == counts[1]
