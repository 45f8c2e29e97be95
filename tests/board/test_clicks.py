"""Counts of apply clicks."""

import csv
import io

from api.models import ClickCount
from tests.admin.conftest import logged_in

BROWSERS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148",
    "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
]
ROBOTS = [
    "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)",
    "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)",
    "facebookexternalhit/1.1",
    "TelegramBot (like TwitterBot)",
    "WhatsApp/2.23.20.0",
    "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5",
    "curl/8.5.0",
    "",
]


def click(client, job, agent=BROWSERS[0], **headers):
    response = client.get(job["apply_url"], headers={"User-Agent": agent, **headers})
    assert response.status_code == 302
    assert not response.cookies


def test_people_are_counted_and_crawlers_and_previews_are_only_redirected(rig, client):
    rig.watch(jobs=1)
    [job] = rig.jobs()

    for agent in ROBOTS:
        click(client, job, agent)
    click(client, job, **{"Sec-Purpose": "prefetch"})
    client.head(job["apply_url"], headers={"User-Agent": BROWSERS[0]})
    client.get(job["url"], headers={"User-Agent": BROWSERS[0]})
    assert not ClickCount.objects.exists()
    for agent in BROWSERS:
        click(client, job, agent)

    [stored] = ClickCount.objects.values()
    assert stored.keys() == {"id", "job_id", "day", "clicks"}
    assert stored["clicks"] == len(BROWSERS)


def test_clicks_add_up_by_job_company_and_day_and_follow_a_merge(rig, client):
    rig.watch(jobs=2, company="=Acme")
    rig.watch(jobs=1, company="Zenith")
    first, second = rig.jobs(company="acme")
    [other] = rig.jobs(company="zenith")
    for job in (first, second, other):
        click(client, job)
    rig.wait(days=1)
    click(client, second)
    rig.run("job", "merge", first["id"], second["id"])
    [survivor] = rig.jobs(company="acme")

    by_job = rig.run("clicks")["clicks"]
    by_day = rig.run("clicks", "--by", "day")["clicks"]
    viewer = logged_in("viewer")
    download = viewer.get("/admin/api/clickcount/?by=company&csv=1").content.decode("utf-8-sig")
    page = viewer.get("/admin/api/clickcount/?by=job_and_day&since=2027-01-05")

    assert [(row["job_id"], row["clicks"]) for row in by_job] == [(survivor["id"], 3), (other["id"], 1)]
    assert by_day == [{"day": "2027-01-05", "clicks": 1}, {"day": "2027-01-04", "clicks": 3}]
    assert list(csv.reader(io.StringIO(download)))[1:] == [["acme", "'=Acme", "3"], ["zenith", "Zenith", "1"]]
    assert rig.text("clicks", "--by", "company", "--csv") == download
    assert page.context["total"] == 1
    assert survivor["title"] in page.content.decode()
    assert client.get("/admin/api/clickcount/?csv=1").status_code == 302
