"""Students' e-mail, against a real SMTP server."""

from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from api.clients import Rate
from ladder.alerts import ending, mail, outcomes, students
from ladder.alerts.models import Delivery, MailServer, Subscription
from sources.errors import Refusal
from tests.alerts.conftest import send
from tests.alerts.servers import link_in, text_of
from tests.alerts.test_news import publish


def ask(client, address="ada@example.edu", search="level=internship", frequency="daily", **options):
    return client.post("/alerts/", {"email": address, "search": search, "frequency": frequency}, **options)


def tables_that_hold(words):
    with connection.cursor() as cursor:
        found = []
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT FROM {table} AS whole WHERE whole::text ILIKE %s", [f"%{words}%"])
            found += [table] if cursor.rowcount else []
    return found


def test_it_is_off_until_mail_is_set(rig, client, mailbox):
    assert 'name="email"' not in client.get("/").text
    assert ask(client).status_code == 404

    rig.run("mail", "set", mailbox.url, "--from", "jobs@example.edu")
    assert 'name="email"' in client.get("/").text
    rig.run("mail", "test", "office@example.edu")
    assert mailbox.recipients == ["office@example.edu"]

    rig.run("mail", "off")
    assert 'name="email"' not in client.get("/").text
    assert not Subscription.objects.exists()


def test_no_job_is_sent_until_the_address_is_confirmed_by_a_post(rig, board, client, mailbox, subscribe):
    ask(client, search="q=zqspam OR intern", frequency="at_once")
    send()
    [invitation] = mailbox.letters
    assert b"zqspam" not in mailbox.raw[0]
    link = link_in(invitation, "confirm")
    assert "zqspam" in client.get(link).text
    publish(board, "Early Intern")
    send()
    assert len(mailbox.letters) == 1

    assert "Your alert is on" in client.post(link).text
    publish(board, "Data Intern")
    send()
    send()

    [_, digest] = mailbox.letters
    assert "Data Intern at Acme" in text_of(digest)
    assert "Early Intern" not in text_of(digest)


def test_one_click_unsubscribes_and_deletes_the_address(rig, board, client, mailbox, subscribe):
    subscribe("zqada@example.edu")
    publish(board, "Data Intern")
    send()
    [digest] = mailbox.letters
    assert digest["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = digest["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert link == link_in(digest, "unsubscribe")
    assert f"\r\nList-Unsubscribe: <{link}>\r\n".encode() in mailbox.raw[-1]
    assert "zqada" not in client.get(link).text
    assert tables_that_hold("zqada") == ["alerts_subscription"]

    provider = Client(enforce_csrf_checks=True)
    answers = [provider.post(link, {"List-Unsubscribe": "One-Click"}) for _ in range(2)]
    publish(board, "Later Intern")
    send()

    assert [answer.status_code for answer in answers] == [200, 200]
    assert not provider.cookies
    assert tables_that_hold("zqada") == []
    assert len(mailbox.letters) == 1


def test_all_of_an_address_can_be_stopped_by_the_student_or_an_operator(rig, client, subscribe):
    for address in ("ada@example.edu", "bo@example.edu", "a.da@example.edu"):
        subscribe(address, "q=data")
        subscribe(address, "q=design")
    key = Subscription.objects.filter(target="ada@example.edu").first().key

    assert "Stop all my 2 alerts" in client.get(f"/alerts/unsubscribe/{key}/").text
    client.post(f"/alerts/unsubscribe/{key}/", {"all": "1"})

    assert rig.run("mail", "forget", "Bo@Example.edu") == {"deleted": 2}
    assert {one.target for one in Subscription.objects.all()} == {"a.da@example.edu"}


def test_daily_and_weekly_digests_wait_for_their_time(rig, board, mailbox, subscribe):
    for frequency in ("at_once", "daily", "weekly"):
        subscribe(f"{frequency}@example.edu", frequency=frequency)
    for day in range(8):
        for hour in (6, 18):
            rig.wait(hours=6 if (day, hour) == (0, 6) else 12)
            if day < 2:
                publish(board, f"Intern {day} {hour}")
            send()

    def sizes(frequency):
        return [text_of(one).count("• ") for one in mailbox.letters if one["To"] == f"{frequency}@example.edu"]

    assert sizes("at_once") == [1, 1, 1, 1]
    assert sizes("daily") == [2, 2]
    assert sizes("weekly") == [4]


def test_subscribing_again_changes_the_frequency_and_doubles_nothing(rig, board, mailbox, subscribe):
    subscribe(search="level=internship&q=data", frequency="weekly")
    publish(board, "Data Intern")
    send()
    subscribe("Ada@example.edu", "q=data&level=internship", "at_once")
    send()

    assert [text_of(letter).count("• ") for letter in mailbox.letters] == [1]
    assert Subscription.objects.count() == 1


def test_the_form_cannot_flood_a_mailbox_however_it_is_spelt(rig, client, mailbox, subscribe):
    for number in range(12):
        spelling = ["ada@gmail.com", f"ada+{number}@gmail.com", "A.d.a@googlemail.com", " ADA@GMAIL.COM "][number % 4]
        ask(client, spelling, f"q=word{number}", REMOTE_ADDR=f"192.0.2.{number}")
        send()
    assert len(mailbox.letters) == students.MOST_UNCONFIRMED

    rig.wait(days=3)
    assert client.post(link_in(mailbox.letters[0], "confirm")).status_code == 404
    ending.prune(timezone.now())
    assert not Subscription.objects.exists()


def test_one_client_and_other_sites_cannot_send_to_many(rig, client, subscribe, monkeypatch):
    monkeypatch.setattr("ladder.alerts.views.REQUESTS_TO_SUBSCRIBE", Rate(2, 3600))

    assert ask(client, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert [ask(client, f"s{number}@example.edu").status_code for number in range(3)] == [200, 200, 429]
    assert Subscription.objects.count() == 2


def test_the_form_answers_alike_whoever_subscribes(rig, client, mailbox, subscribe):
    subscribe("known@example.edu", "level=internship", "daily")
    for number in range(3):
        ask(client, "flooded@example.edu", f"q=word{number}")
    send()
    mailbox.reset()

    answers = [ask(client, f"{name}@example.edu") for name in ("known", "flooded", "new")]

    assert len({(one.status_code, one.content, str(one.headers)) for one in answers}) == 1
    assert mailbox.letters == []  # Waiting for the mail server would show in the answer's time.


@pytest.mark.parametrize(
    "address",
    [
        "",
        "ada",
        "ada@example.edu\r\nBcc: bo@example.edu",
        "ada@example.edu,bo@example.edu",
        '"a"@example.edu',
        "a%b.edu@example.edu",
        "ada@[127.0.0.1]",
        "é@example.edu",
        f"ada@{'a' * 300}.edu",
        "a\0@example.edu",
    ],
)
def test_what_is_no_plain_address_is_refused(address):
    with pytest.raises(Refusal, match="not an e-mail address"):
        mail.checked_address(address)


def test_a_form_that_is_wrong_says_why_and_keeps_what_was_typed(rig, client, subscribe):
    wrong = ask(client, "ada@example", frequency="weekly")
    assert wrong.status_code == 400
    assert 'value="ada@example"' in wrong.text
    assert "is not one of" in ask(client, search="level=x").text
    assert "how often" in ask(client, frequency="hourly").text
    assert not Subscription.objects.exists()


def test_an_employers_text_is_in_no_header_and_is_no_markup(rig, mailbox, subscribe):
    board = rig.watch(jobs=1, company="Zqfirm <b>")
    rig.run("site", "set", "name", 'Écoles, "Jobs" <x>')
    subscribe()
    publish(board, "Zqtitle Intern\r\nBcc: bo@example.edu &lt;script&gt;", *(f"Intern {n}" for n in range(120)))
    board.board.add("Zqtitle &lt;script&gt; Intern", posted_at=timezone.now())
    board.scan()
    send()

    [digest] = mailbox.letters
    assert "zq" not in str(digest.items()).lower()
    assert digest["From"].addresses[0].display_name == 'Écoles, "Jobs" <x>'
    assert set(mailbox.recipients) == {"ada@example.edu"}
    assert "Zqtitle &lt;script&gt; Intern at Zqfirm &lt;b&gt;" in text_of(digest, "html")
    assert "122 new jobs" in digest["Subject"]
    assert "See 22 more" in text_of(digest)
    assert len(mailbox.raw[-1]) < 100_000


def test_a_mail_server_that_is_down_is_reported_and_pauses_no_student(rig, board, mailbox, subscribe, caplog):
    subscribe()
    publish(board, "Data Intern")
    mailbox.is_down = True
    for _ in range(outcomes.FAILURES_TO_PAUSE + 1):
        send()
        rig.wait(minutes=11)
    said = rig.text("status") + rig.text("mail", "show") + rig.text("alert", "log") + caplog.text
    assert "e-mail is waiting" in said
    assert "zq" not in said
    assert "ada@" not in said

    mailbox.is_down = False
    send(patient=True)

    assert "Data Intern" in text_of(mailbox.letters[0])
    assert MailServer.objects.get().failures == 0


def test_an_address_that_is_refused_is_paused_and_then_deleted(rig, board, mailbox, subscribe):
    subscribe("gone@example.edu")
    subscribe()
    mailbox.refused.add("gone@example.edu")
    publish(board, "Data Intern")
    for _ in range(outcomes.FAILURES_TO_PAUSE):
        send()
        rig.wait(hours=4, minutes=1)

    assert [letter["To"] for letter in mailbox.letters] == ["ada@example.edu"]
    assert rig.run("mail", "show")["paused"] == 1
    assert Delivery.objects.order_by("pk").last().error == "The mail server refused the address (550)."
    rig.wait(days=31)
    ending.prune(timezone.now())
    assert tables_that_hold("gone@") == []


def test_a_password_is_sent_to_another_machine_only_encrypted():
    def security(url):
        backend = mail.connection_to(urlsplit(url))
        return "starttls" if backend.use_tls else "tls" if backend.use_ssl else "plain"

    assert security("smtp://u:p@mail.example.edu:25") == "starttls"
    assert security("smtps://u:p@mail.example.edu") == "tls"
    assert security("smtp://localhost:25") == "plain"
    assert security("smtp+plain://relay.example.edu") == "plain"
