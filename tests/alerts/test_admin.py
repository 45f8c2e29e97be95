"""Alerts and e-mail, as an operator manages them in the admin."""

from urllib.parse import urljoin

import pytest

from ladder.alerts.models import Subscription
from tests.admin.conftest import logged_in
from tests.alerts.test_news import publish

ALERTS = "/admin/alerts/subscription/"
LOG = "/admin/alerts/delivery/"


def test_an_operator_previews_adds_tests_resumes_and_removes_an_alert(rig, board, receiver):
    operator = logged_in("operator")
    publish(board, "Data &lt;b&gt; Intern")
    form = {"name": "interns", "search": "level=internship", "target": receiver.url("zqsecret")}

    preview = operator.post(f"{ALERTS}add/", form | {"preview": "1"})
    refused = operator.post(f"{ALERTS}add/", form | {"search": "level=x"})
    assert "1 open job matches" in " ".join(preview.text.split())
    assert "is not one of" in refused.text
    assert not Subscription.objects.exists()

    added = operator.post(f"{ALERTS}add/", form)
    alert = Subscription.objects.get()
    assert alert.secret in added.text
    assert "Data <b>" not in added.text
    decide = f"{ALERTS}{alert.pk}/decide/"
    tested = operator.post(decide, {"action": "test"}, follow=True)
    assert "was delivered" in tested.text
    assert receiver.at("zqsecret")[0].json["type"] == "test"

    Subscription.objects.update(paused_at=alert.created_at, error="The webhook answered 500.")
    later = [tested, *map(operator.get, ["/admin/", ALERTS, LOG, f"{LOG}?subscription__id__exact={alert.pk}"])]
    assert "interns is paused" in later[1].text
    assert {page.status_code for page in later} == {200}
    assert [page for page in later if alert.secret in page.text] == []
    assert [page for page in [preview, refused, added, *later] if "zqsecret" in page.text] == []
    assert "Resumed" in operator.post(decide, {"action": "resume"}, follow=True).text

    assert "Remove interns?" in operator.post(decide, {"action": "remove"}).text
    assert Subscription.objects.exists()
    operator.post(decide, {"action": "remove", "confirmed": "1"})
    assert not Subscription.objects.exists()


def test_an_operator_sets_tests_and_switches_off_the_mail_server(rig, mailbox):
    operator = logged_in("operator")

    def post(action, **fields):
        page = operator.post(f"{ALERTS}mail/", {"action": action, **fields}, follow=True).text
        assert "zqpass" not in page
        assert "`ladder" not in page
        return page

    assert "No mail server" in post("test", address="office@example.edu")
    assert "Write the mail server like" in post("set", server="imap://a:zqpass@b", sender="jobs@example.edu")
    assert "E-mail is on" in post("set", server=mailbox.url, sender="Jobs <jobs@example.edu>")
    assert "took the test message" in post("test", address="office@example.edu")
    assert "Deleted 0 subscriptions" in post("forget", address="ada@example.edu")
    assert "E-mail is off" in post("off")
    assert mailbox.recipients == ["office@example.edu"]


@pytest.mark.parametrize("address", ["", "add/", "mail/", "{pk}/change/", "{pk}/decide/", "../delivery/"])
def test_only_an_operator_may(db, add_alert, address):
    address = urljoin(ALERTS, address.format(pk=add_alert().pk))
    reviewer = logged_in("reviewer")

    assert reviewer.post(address, {"action": "remove", "confirmed": "1"}).status_code == 403
    assert Subscription.objects.exists()


@pytest.mark.parametrize("lookup", ["target__startswith=h", "secret__startswith=w"])
def test_the_lists_cannot_be_searched_by_a_secret(db, lookup):
    assert logged_in("operator").get(f"{ALERTS}?{lookup}").status_code == 400
