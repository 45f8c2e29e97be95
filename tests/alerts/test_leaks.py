"""Nothing private shows in a message, or on a student's page."""

from ladder.alerts import urls
from ladder.alerts.models import Subscription
from sources import policy
from tests.alerts.conftest import send
from tests.alerts.servers import text_of
from tests.alerts.test_news import publish
from tests.api.routes import all_of, routes_of
from tests.api.test_leaks import PLANTED, decide, plant


def test_marks_planted_all_through_the_input_show_in_no_message_and_on_no_page(
    rig, client, receiver, mailbox, add_alert, subscribe, monkeypatch
):
    add_alert("webhook")
    add_alert("chat", scheme="json")
    subscribe("zqmail@example.edu")
    watch = rig.watch
    monkeypatch.setattr(rig, "watch", lambda *arguments, **options: watch(*arguments, jobs=1, **options))
    vendors = ["greenhouse", "lever", "workday"]
    for number, vendor in enumerate(vendors):
        plant(rig, vendor, number)
    send()

    [digest] = mailbox.letters
    del digest["To"]
    messages = [f"{post.headers} {post.body.decode()}" for post in receiver.posts]
    messages += [f"{digest.items()} {text_of(digest, kind)}" for kind in ("plain", "html")]
    assert [message.count("Data Intern") for message in messages] == [2 * len(vendors)] * 4
    key = Subscription.objects.of_students().get().key
    addresses = ["/alerts/", f"/alerts/confirm/{key}/", f"/alerts/unsubscribe/{key}/"]
    assert routes_of(addresses) == {pattern.callback for pattern in urls.urlpatterns}
    form = {"email": "zqmail@example.edu"}
    pages = [
        all_of(fetch(address)) for fetch in (client.get, lambda to: client.post(to, form)) for address in addresses
    ]

    marks = (*(f"zq{word}" for word in PLANTED.split()), "9876543", "sha256", "strike", "zquser", "zqpass", *vendors)
    assert [mark for mark in marks for shown in messages + pages if mark in shown.lower()] == []
    assert not client.cookies


def test_an_employers_link_is_given_only_when_asked_for_and_permitted(rig, receiver):
    allowed, barred = rig.watch(jobs=1), rig.watch(jobs=1)
    decide(barred, policy.approve(policy.ALLOWED))
    for name, scheme in (("chat", "json"), ("hook", "http")):
        rig.run("alert", "add", name, "--search", "", "--to", receiver.url(name, scheme), "--employer-links")
    publish(allowed, "Allowed Intern", extra={"absolute_url": "https://allowed.example/@everyone/*1*"})
    publish(barred, "Barred Intern", extra={"absolute_url": "https://barred.example/1"})
    send()

    assert "https://allowed.example/%40everyone/%2A1%2A" in receiver.at("chat")[0].json["message"]
    assert {job["apply_url"] for job in receiver.at("hook")[0].json["jobs"]} == {
        "https://allowed.example/@everyone/*1*",
        None,
    }
    assert [post for post in receiver.posts if b"barred.example" in post.body] == []
