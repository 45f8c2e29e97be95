"""Retries, pauses, crashes, digests, signatures and secrets."""

import threading
import time
from datetime import timedelta
from urllib.parse import parse_qsl

import pytest
import requests
from django.db import connection
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from ladder.alerts import announcing, operators, outcomes, sending, webhooks
from ladder.alerts.messages import inert
from ladder.alerts.models import Announcement, Delivery, Subscription
from ladder.alerts.rounds import Rounds
from ladder.monitoring import notifications
from sources.errors import Refusal
from tests.alerts.conftest import send
from tests.alerts.test_news import publish
from tests.rig import eventually

DISCORD = "https://discord.com/api/webhooks/1234567890/zqsecret"
SERVICES = {
    DISCORD: 2000,
    "slack://T1/B1/zqsecret": 35000,
    "tgram://123456789:zqsecret/12345": 4096,
    "pover://zquser@zqsecret": 1024,
    "gchat://zqspace/zqkey/zqsecret": 4000,
    f"twilio://AC{'a' * 32}:zqsecret@15551230000/15551231111": 160,
}
HOSTILE = (
    "@everyone &lt;!channel&gt; &lt;@&amp;1&gt; **b** _i_ `c` ~~s~~ ||h|| [a](b) #general :fire: /start \u202eIntern"
)


@pytest.fixture
def services(monkeypatch, receiver):
    """What Apprise would send to any service goes to the receiver, as `service`."""
    real_send = requests.Session.send

    def to_receiver(session, request, **options):
        request.url = receiver.url("service")
        return real_send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", to_receiver)
    monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *arguments, **options: None)


def test_a_webhook_is_signed_and_holds_the_jobs_as_the_api_gives_them(rig, board, receiver, settings):
    settings.LADDER_PUBLIC_URL = "http://testserver"
    added = rig.run("alert", "add", "hook", "--search", "level=internship", "--to", receiver.url())
    publish(board, "Data Intern")
    send()

    [post] = receiver.posts
    document = Webhook(added["secret"]).verify(post.body, post.headers)
    assert document["type"] == "jobs.new"
    assert document["jobs"] == rig.jobs(level="internship")
    with pytest.raises(WebhookVerificationError):
        Webhook(added["secret"]).verify(post.body.replace(b"Data", b"Date"), post.headers)


def test_a_dead_target_is_retried_then_paused_and_reported_and_loses_nothing(rig, board, receiver, add_alert):
    add_alert("dead")
    add_alert("alive")
    receiver.statuses["dead"] = 500
    publish(board, "Data Intern")
    assert send().failures == ["dead: The webhook answered 500."]
    for _ in range(outcomes.FAILURES_TO_PAUSE):  # Each scan tries, but that pauses nothing sooner.
        send()
    assert rig.run("alert", "list")["alerts"][1]["state"] == "failing"

    began = timezone.now()
    while not (dead := operators.find("dead")).paused_at:
        tries = len(receiver.tries)
        rig.clock.move_to(dead.retry_at - timedelta(seconds=2))
        send(patient=True)
        rig.wait(seconds=3)
        send(patient=True)
        assert len(receiver.tries) == tries + 1
    assert timedelta(hours=12) < timezone.now() - began < timedelta(hours=16)
    publish(board, "Later Intern")
    assert send().failures == []
    [problem] = [words for words in rig.run("status")["problems"] if "alert" in words]
    assert "dead is paused" in problem
    assert [item.line for item in notifications.alert_news(timezone.now())] == [problem]

    del receiver.statuses["dead"]
    rig.run("alert", "resume", "dead")
    send()

    assert receiver.titles("dead") == [["Data Intern", "Later Intern"]]
    assert receiver.titles("alive") == [["Data Intern"], ["Later Intern"]]
    assert [words for words in rig.run("status")["problems"] if "alert" in words] == []


def test_a_target_that_hangs_delays_no_other_and_is_given_up(rig, board, receiver, add_alert):
    add_alert("hanging")
    add_alert("alive")
    receiver.gates["hanging"] = threading.Event()
    rounds = Rounds(patient=False)

    for count, title in enumerate(["First Intern", "Second Intern"], 1):
        publish(board, title)
        eventually(lambda count=count: rounds.run(0.01) and len(receiver.at("alive")) == count)
    assert [post.path for post in receiver.tries].count("hanging") == 1

    rounds.sender.flights[operators.find("hanging").pk].deadline = time.monotonic()
    assert rounds.run().failures == ["hanging: No answer came within 60 seconds."]


def test_a_redirect_is_not_followed(rig, board, receiver, add_alert):
    add_alert()
    receiver.statuses["hook"] = 307
    publish(board, "Data Intern")

    assert send().failures == ["hook: The webhook answered 307. Redirects are not followed."]
    assert len(receiver.tries) == 1


@pytest.mark.parametrize(
    ("step", "times"),
    [("news.note_merges", 1), ("announcing.run", 1), ("sending.compose", 1), ("announcing.mark_delivered", 2)],
)
def test_a_crash_loses_nothing_and_repeats_only_the_message_in_flight(
    rig, board, receiver, add_alert, monkeypatch, step, times
):
    def crash(*arguments, **options):
        raise KeyboardInterrupt

    add_alert()
    publish(board, "First Intern")
    send()
    publish(board, "Second Intern")
    with monkeypatch.context() as patch:
        patch.setattr(f"ladder.alerts.{step}", crash)
        with pytest.raises(KeyboardInterrupt):
            send()
    send()
    send()

    assert receiver.titles() == [["First Intern"], *[["Second Intern"]] * times]
    assert len({post.headers["webhook-id"] for post in receiver.posts}) == 2


def test_a_subscription_that_another_process_is_sending_is_left_until_that_process_dies(
    rig, board, receiver, add_alert
):
    alert = add_alert()
    publish(board, "Data Intern")
    with connection.Database.connect(**connection.get_connection_params()) as other:
        other.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [f"ladder.alert {alert.pk}"])
        send()
        assert receiver.tries == []

    eventually(lambda: send().delivered)
    assert receiver.titles() == [["Data Intern"]]


def test_the_scheduler_gathers_a_burst_and_sends_it_within_a_minute(rig, board, receiver, add_alert):
    add_alert()
    for title in ("First Intern", "Second Intern", "Third Intern"):
        publish(board, title)
        send(patient=True)
        rig.wait(seconds=6)
    send(patient=True)

    assert receiver.titles() == [["First Intern", "Second Intern", "Third Intern"]]


def test_a_burst_that_no_webhook_message_can_hold_goes_on_in_the_next(rig, board, receiver, add_alert, monkeypatch):
    monkeypatch.setattr(webhooks, "MOST_BYTES_OF_JOBS", 3000)
    add_alert()
    jobs = publish(board, *(f"Intern {number}" for number in range(10)))
    send()

    assert len(receiver.posts) > 1
    assert all(len(post.body) < 3300 for post in receiver.posts)
    assert sorted(title for message in receiver.titles() for title in message) == [job.title for job in jobs]


def strings_in(value):
    if isinstance(value, dict | list):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in strings_in(part)]
    return [value] if isinstance(value, str) else []


def words_of(post):
    """All the text of a message, whether it came as JSON or as a form."""
    if post.body.startswith(b"{"):
        return max(strings_in(post.json), key=len)
    return max((value for _, value in parse_qsl(post.body.decode())), key=len)


def test_a_burst_is_one_digest_within_each_services_limit(rig, board, receiver, services):
    alerts = {operators.add(f"a{limit}", "", url, "http://testserver"): limit for url, limit in SERVICES.items()}
    publish(board, *(f"R&D Intern {number} (ソフトウェア 🚀) {'very ' * 20}long" for number in range(120)))
    announcing.collect()

    for alert, limit in alerts.items():
        receiver.reset()
        sending.Sender(patient=False).work(only=alert.pk)
        [post] = receiver.posts
        words = words_of(post)
        assert len(words.encode()) <= limit
        listed = words.count("/jobs/")
        assert listed > 0 or limit == 160
        assert "120" in post.body.decode()
        assert f"{120 - listed} more" in words.replace("&nbsp;", " ") or limit == 160
    assert not Announcement.objects.exclude(due_at=None).exists()


def test_an_employers_text_becomes_no_mention_or_markup(rig, receiver, services):
    board = rig.watch(jobs=1, company="# @here *Acme*")
    operators.add("chat", "", DISCORD, "http://testserver")
    publish(board, HOSTILE, location="<#C1> @channel")
    send()

    [post] = receiver.posts
    line = words_of(post).splitlines()[1]
    assert "everyone" in line
    assert [sign for sign in [*"@<>*_`~|[]\u202e", "#g", "#C", ":fire", " /start"] if sign in line] == []
    assert line.startswith("• ")


@pytest.mark.parametrize("words", ["C# / C++ Intern: R&D, Node.js (Co-op) 9:00", "AI/ML Intern, $30–40", "インターン"])
def test_ordinary_titles_stay_as_they_are(words):
    assert inert(words) == words


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (DISCORD, "https://discord.com/…"),
        ("tgram://123456789:zqsecret/12345", "tgram://…"),
        ("https://zquser:zqsecret@zqhost.m.example.com/zqpath?zqkey=1", "https://….example.com/…"),
        ("json://zquser:zqsecret@example.com/zqpath", "json://…"),
    ],
)
def test_a_target_is_shown_and_logged_masked(rig, board, receiver, services, caplog, url, shown):
    caplog.set_level("INFO")
    receiver.statuses["service"] = 401
    said = [rig.text("alert", "add", "chat", "--search", "", "--to", url)]
    publish(board, "Data Intern")
    said += [rig.text("scan"), rig.stderr, rig.text("status")]
    for verb in (["list"], ["log"], ["preview", "chat"]):
        said += [rig.text("alert", *verb), rig.text("alert", *verb, "--json")]
    with pytest.raises(Refusal, match="answered 401") as refusal:
        rig.run("alert", "test", "chat")

    assert rig.run("alert", "list")["alerts"][0]["to"] == shown
    secret = operators.find("chat").secret
    everything = " ".join([*said, str(refusal.value), caplog.text])
    assert "zq" not in everything.replace(secret, "", 1)
    assert not secret or everything.count(secret) == 1


@pytest.mark.parametrize(
    ("name", "search", "url", "cause"),
    [
        ("a", "", "discord://zqsecret", "neither a webhook"),
        ("a", "", "zqsecret", "neither a webhook"),
        ("a", "", "https://", "neither a webhook"),
        ("a", "", "https://discord.com/channels/1/zqsecret", "at Discord, but is no webhook"),
        ("a", "", "https://team.slack.com/archives/zqsecret", "at Slack, but is no webhook"),
        ("a", "", "http://[zq", "neither a webhook"),
        ("a", "", "http://localhost:zq/", "neither a webhook"),
        ("a", "", "json://localhost/zq json://localhost/b", "one address"),
        ("a", "levle=internship", "json://localhost/zq", "Unknown parameter"),
        ("a", "level=intern", "json://localhost/zq", "'intern' is not one of"),
        ("a", "level=", "json://localhost/zq", "has no value"),
        ("", "", "json://localhost/zq", "name"),
        ("hook", "", "json://localhost/zq", "already"),
    ],
)
def test_an_alert_that_cannot_work_is_refused_without_its_secret(db, add_alert, caplog, name, search, url, cause):
    add_alert()

    with pytest.raises(Refusal, match=cause) as refusal:
        operators.add(name, search, url, "http://testserver")

    assert "zq" not in f"{refusal.value} {caplog.text}"
    assert Subscription.objects.count() == 1


def test_an_address_that_only_the_http_library_refuses_is_not_quoted(db):
    alert = operators.add("hook", "", "http://127.0.0.1:1/zqsecret", "http://testserver")
    alert.target = "http://127.0.0.1:99999/zqsecret"

    with pytest.raises(Refusal, match="not a valid URL") as refusal:
        operators.send_test(alert)

    assert "zq" not in str(refusal.value)


def test_a_preview_sends_nothing_and_a_test_message_says_what_it_is(rig, board, receiver, add_alert):
    publish(board, "Data Intern")
    add_alert("chat", "https://example.edu/?level=internship&ordering=deadline", scheme="json")

    preview = rig.run("alert", "preview", "--search", "level=internship")
    assert preview["matches"] == 1
    assert "Data Intern at Acme" in preview["message"]
    assert receiver.tries == []

    rig.run("alert", "test", "chat")
    [post] = receiver.posts
    assert "Test message" in post.json["title"]
    assert "Data Intern at Acme" in post.json["message"]
    assert [one["purpose"] for one in rig.run("alert", "log", "chat")["deliveries"]] == ["test"]

    rig.run("alert", "remove", "chat")
    assert rig.run("alert", "list") == {"alerts": []}
    assert not Delivery.objects.exists()


def test_a_rehearsal_sends_only_to_what_was_added_for_it_and_says_that_it_is_one(rig, receiver, services, settings):
    settings.LADDER_FETCH_ORIGIN = ""
    operators.add("live", "", DISCORD, "http://testserver")
    settings.LADDER_FETCH_ORIGIN = rig.simulator.origin
    operators.add("trial", "", DISCORD, "http://testserver")
    publish(rig.watch(jobs=1), "Data Intern")
    send()
    settings.LADDER_FETCH_ORIGIN = ""  # The database still holds simulated jobs.
    send()

    [post] = receiver.posts
    assert words_of(post).startswith("Rehearsal: 1 new job · trial")
    assert [alert["state"] for alert in rig.run("alert", "list")["alerts"]] == ["held", "active"]


def test_a_message_that_cannot_be_written_holds_up_no_other(rig, board, receiver, add_alert):
    Subscription.objects.filter(pk=add_alert("broken", scheme="json").pk).update(target="withdrawn://zq")
    add_alert()
    publish(board, "Data Intern")

    assert send().failures == ["broken: Apprise no longer understands this address."]
    assert receiver.titles() == [["Data Intern"]]
