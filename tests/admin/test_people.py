"""Adding, changing and disabling staff logins, in the admin and by command."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from ladder import accounts
from sources.errors import Refusal
from tests.admin.conftest import logged_in
from tests.factories import StaffFactory

PEOPLE = "/admin/auth/user/"


def session_of(user):
    client = Client()
    client.force_login(user)
    return client


def logs_in(name, password):
    return Client().post("/admin/login/", {"username": name, "password": password}).status_code == 302


def is_logged_in(client):
    return client.get("/admin/").status_code == 200


def manage(client, user, action, **more):
    return client.post(f"{PEOPLE}{user.pk}/decide/", {"action": action, **more}, follow=True)


def test_an_operator_adds_a_colleague_who_can_log_in(db):
    page = logged_in("operator").post(f"{PEOPLE}add/", {"name": "colleague", "role": "reviewer"})

    assert logs_in("colleague", page.context["password"])
    assert accounts.role_of(User.objects.get(username="colleague")) == "reviewer"
    assert "no-store" in page["Cache-Control"]


@pytest.mark.parametrize(("name", "words"), [("two words", "valid username"), ("x" * 151, "at most 150")])
def test_a_name_that_could_not_log_in_is_refused(db, name, words):
    assert words in logged_in("operator").post(f"{PEOPLE}add/", {"name": name, "role": "viewer"}).text


def test_a_new_role_applies_to_a_session_that_is_open(db):
    colleague = StaffFactory(role="operator")
    session = session_of(colleague)

    manage(logged_in("operator"), colleague, "role", role="viewer")

    assert session.get("/admin/sources/source/add/").status_code == 403


def test_a_reset_ends_sessions_and_lifts_the_block_on_failed_logins(db):
    colleague = StaffFactory()
    session = session_of(colleague)
    for _ in range(5):
        logs_in(colleague.username, "a wrong guess")

    page = manage(logged_in("operator"), colleague, "reset")

    assert not is_logged_in(session)
    assert logs_in(colleague.username, page.context["password"])


def test_disabling_ends_sessions_and_enabling_does_not_bring_them_back(db):
    colleague = StaffFactory()
    session = session_of(colleague)
    idle_session = session_of(colleague)
    operator = logged_in("operator")

    manage(operator, colleague, "disable")
    assert not is_logged_in(session)

    page = manage(operator, colleague, "enable")
    assert not is_logged_in(idle_session)
    assert logs_in(colleague.username, page.context["password"])


@pytest.mark.parametrize(
    ("action", "words"), [("disable", "last operator"), ("role", "last operator"), ("reset", "your own password")]
)
def test_the_last_operator_cannot_lock_themselves_out(db, action, words):
    last = StaffFactory(role="operator")
    StaffFactory(role="operator", is_active=False)
    session = session_of(last)

    assert words in manage(session, last, action, role="viewer").text
    assert session.get(PEOPLE).status_code == 200


@pytest.mark.parametrize("whom", ["each other", "themselves"])
def test_two_operators_who_disable_at_once_leave_one(transactional_db, whom):
    both = StaffFactory.create_batch(2, role="operator")
    start = Barrier(2)

    def disable(by, user):
        start.wait()
        try:
            accounts.disable(user.username, by)
        except Refusal:
            return "refused"
        finally:
            connection.close()
        return "done"

    with ThreadPoolExecutor(2) as pool:
        outcomes = sorted(pool.map(disable, both, both if whom == "themselves" else both[::-1]))

    assert outcomes == ["done", "refused"]
    assert accounts.operators().count() == 1


@pytest.mark.parametrize("action", ["reset", "disable", "role"])
def test_an_operator_cannot_take_over_a_superuser(db, action):
    owner = StaffFactory(is_superuser=True)
    session = session_of(owner)

    assert "only a superuser" in manage(logged_in("operator"), owner, action, role="viewer").text
    assert session.get(PEOPLE).status_code == 200


def test_a_reviewer_cannot_see_or_change_logins(db):
    reviewer = logged_in("reviewer")

    assert reviewer.get(PEOPLE).status_code == 403
    assert reviewer.post(f"{PEOPLE}add/", {"name": "x", "role": "operator"}).status_code == 403
    assert manage(reviewer, StaffFactory(), "role", role="operator").status_code == 403


def test_a_role_mends_a_login_that_is_not_staff(rig):
    User.objects.create_user("stuck", password="a long password")
    assert rig.run("user", "list")["users"] == [{"user": "stuck", "role": None, "enabled": True}]

    rig.run("user", "role", "stuck", "viewer")

    assert logs_in("stuck", "a long password")


def test_commands_reset_disable_and_enable(rig):
    name = StaffFactory().username
    last = StaffFactory(role="operator").username

    assert logs_in(name, rig.run("user", "reset", name)["password"])
    assert rig.run("user", "disable", name)["enabled"] is False
    assert logs_in(name, rig.run("user", "enable", name)["password"])
    with pytest.raises(Refusal, match="last operator"):
        rig.run("user", "disable", last)
