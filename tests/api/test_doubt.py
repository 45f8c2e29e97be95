"""While a job is in doubt the public is told so, from its last sighting and its deadline alone."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode

import icalendar
import pytest
from selectolax.lexbor import LexborHTMLParser

from api.models import UnseenList
from api.search import query_plan, reorderings
from api.site.controls import ALL_LEVELS
from tests.api.routes import all_of, crawl

MARKUP = "JobPosting"


def due(day):
    return {"application_deadline": f"2027-01-{day:02}"}


def board_with(rig, **deadlines):
    """A scanned board with an internship for each name, due on that day of January."""
    watched = rig.watch()
    for name, day in deadlines.items():
        watched.board.add(f"{name} Intern", extra=due(day) if day else {})
    watched.scan()
    return watched


def words_at(client, address):
    return " ".join(LexborHTMLParser(client.get(address).content).css_first("main").text().split())


def names(jobs):
    return [job["title"].split()[0] for job in jobs]


def read_on(client, page):
    jobs = page["results"]
    while page["next"]:
        page = client.get(page["next"]).json()
        jobs += page["results"]
    return jobs


def test_a_job_unseen_for_three_days_says_so_until_it_is_seen_again(rig, client):
    watched = board_with(rig, Data=20)
    [job] = rig.jobs()
    rig.wait(days=3, minutes=-1)
    assert "may have closed" not in words_at(client, "/").lower()
    assert "may have closed" not in words_at(client, job["url"])
    assert MARKUP in client.get(job["url"]).text

    rig.wait(minutes=2)

    assert "May have closed: not seen since 4 Jan 2027" in words_at(client, "/")
    assert "This job may have closed." in words_at(client, job["url"])
    assert "since 4 January 2027" in words_at(client, job["url"])
    assert MARKUP not in client.get(job["url"]).text
    assert client.get(job["apply_url"]).status_code == 302
    assert job["url"] in client.get("/sitemap-jobs.xml").text
    watched.scan()
    assert "may have closed" not in words_at(client, "/").lower()
    assert MARKUP in client.get(job["url"]).text


def test_a_job_past_its_deadline_says_so_from_the_next_day(rig, client):
    board_with(rig, Data=4)
    [job] = rig.jobs()
    assert "Apply by 4 Jan 2027" in words_at(client, "/")
    assert MARKUP in client.get(job["url"]).text

    rig.wait(days=1)

    assert "Deadline passed on 4 Jan 2027" in words_at(client, "/")
    assert "The deadline has passed." in words_at(client, job["url"])
    assert "may have closed" not in words_at(client, job["url"])
    assert MARKUP not in client.get(job["url"]).text
    assert "Deadline passed on 2027-01-04" in client.get("/feeds/jobs.atom").text


def test_a_closed_job_is_in_no_doubt(rig, client):
    watched = board_with(rig, Data=5)
    [job] = rig.jobs()
    watched.take_down(1)
    watched.scan(times=3)
    rig.wait(days=5)

    page = client.get(job["url"]).text

    assert page.count('class="notice"') == 1
    assert "may have closed" not in page.lower()


def test_the_feeds_say_so_too(rig, client):
    board_with(rig, Data=20)
    rig.wait(days=4)

    [event] = icalendar.Calendar.from_ical(client.get("/feeds/deadlines.ics").content).walk("VEVENT")

    assert event["status"] == "TENTATIVE"
    assert event["summary"].endswith("May have closed: not seen since 2027-01-04")
    assert "May have closed: not seen since 2027-01-04" in client.get("/feeds/jobs.atom").text


def test_an_etag_ends_when_doubt_begins_though_nothing_was_written(rig, client):
    board_with(rig, Data=20)
    addresses = ["/", rig.jobs()[0]["url"], "/feeds/jobs.atom", "/feeds/deadlines.ics"]
    rig.wait(days=3, minutes=-1)
    etags = {address: client.get(address)["ETag"] for address in addresses}
    newest_change = reorderings.newest_change()

    rig.wait(minutes=2)

    for address, etag in etags.items():
        assert client.get(address, headers={"If-None-Match": etag}).status_code == 200
    assert reorderings.newest_change() == newest_change


def test_a_held_job_reads_as_one_whose_board_was_not_scanned(rig, client):
    held = rig.watch(jobs=5, company="Held")
    rig.watch(jobs=5, company="Idle")
    held.take_down(4)
    rig.wait(days=4)
    assert held.scan().state == "quarantined"

    held_page = words_at(client, f"/companies/held/?level={ALL_LEVELS}")
    idle_page = words_at(client, f"/companies/idle/?level={ALL_LEVELS}")

    assert held_page.count("May have closed: not seen since 4 Jan 2027") == 4
    assert idle_page.count("May have closed: not seen since 4 Jan 2027") == 5
    everything = " ".join(all_of(one) for address, one in crawl(client).items() if "schema" not in address).lower()
    for word in ("strike", "quarantin", "review", "on hold", "mass_expiry"):
        assert word not in everything


@pytest.mark.parametrize("query", [{}, {"q": "intern"}], ids=["broad", "narrow"])
def test_deadlines_in_doubt_sort_last(rig, monkeypatch, query):
    monkeypatch.setattr(query_plan, "TRIES", 1)
    board_with(rig, Unseen=9, Both=5)
    rig.wait(days=4)
    board_with(rig, Late=20, Today=8, Overdue=7, Undated=None)
    expected = ["Today", "Late", "Undated", "Unseen", "Both", "Overdue"]

    for size in (1, 2, 50):
        assert names(rig.jobs(ordering="deadline", page_size=size, **query)) == expected
    assert names(rig.run("export", "ordering=deadline")["jobs"]) == expected
    assert names(rig.jobs(ordering="deadline", deadline_within=30, **query)) == ["Today", "Late", "Unseen"]


def test_a_missing_posting_sorts_last_though_its_board_is_read(rig):
    watched = board_with(rig, Missing=10, Listed=20)
    watched.take_down(1)
    rig.wait(days=4)
    watched.scan()

    assert names(rig.jobs(ordering="deadline")) == ["Listed", "Missing"]


def test_a_merged_job_is_in_no_doubt_while_one_of_its_boards_shows_it(rig, client):
    first, second = rig.watch(company="Acme"), rig.watch(company="Acme")
    for watched, title in ((first, "Merged Intern"), (second, "Twin Co-op")):
        watched.board.add(title, extra=due(10))
        watched.scan()
    rig.run("job", "merge", *(job["id"] for job in rig.jobs()))
    rig.wait(days=4)
    second.scan()
    board_with(rig, Later=20)

    assert names(rig.jobs(ordering="deadline")) == ["Merged", "Later"]
    assert "May have closed" not in words_at(client, "/")


@pytest.mark.parametrize("pages_read", [1, 2, 3, 4])
def test_a_walk_keeps_its_order_while_doubts_begin_and_end(rig, client, pages_read):
    returning = board_with(rig, Returns=10, Redated=11)
    rig.wait(days=4)
    board_with(rig, Expires=8, Vanishes=20, Overdue=6)
    page = client.get("/api/v1/jobs/?ordering=deadline&page_size=1").json()
    walked = []
    for _ in range(pages_read - 1):
        walked += page["results"]
        page = client.get(page["next"]).json()

    rig.wait(days=4)
    returning.board.live[1].extra = due(30)
    returning.scan()

    assert names(walked + read_on(client, page)) == ["Expires", "Vanishes", "Returns", "Redated", "Overdue"]
    assert names(rig.jobs(ordering="deadline")) == ["Redated", "Vanishes", "Overdue", "Expires", "Returns"]


def test_a_released_cursor_goes_on_in_the_order_that_it_began_in(rig):
    board_with(rig, First=1, Second=2, Third=3, Due=20, Undated=None)
    [first] = rig.jobs(q="first")
    released = json.dumps([reorderings.newest_change(), ["2027-01-01", first["id"]]])
    cursor = urlsafe_b64encode(released.encode()).decode().rstrip("=")

    assert names(rig.jobs(ordering="deadline", cursor=cursor, page_size=1)) == ["Second", "Third", "Due", "Undated"]


def test_a_cursor_of_another_order_is_still_written_as_the_release_wrote_it(rig, client):
    board_with(rig, One=30, Two=31)

    page = client.get("/api/v1/jobs/?page_size=1").json()

    [job] = page["results"]
    cursor = json.loads(urlsafe_b64decode(page["next"].rpartition("=")[2] + "=="))
    assert cursor == [reorderings.newest_change(), [job["posted_at"], job["id"]]]


def test_walks_share_a_list_of_unseen_jobs_which_goes_after_a_week_unused(rig, client):
    board_with(rig, One=30, Two=31)
    rig.wait(days=4)
    following = client.get("/api/v1/jobs/?ordering=deadline&page_size=1").json()["next"]
    rig.jobs(ordering="deadline", page_size=1, q="intern")
    assert UnseenList.objects.count() == 1
    board_with(rig, Three=29)
    rig.wait(days=7, minutes=1)

    rig.jobs(ordering="deadline", page_size=1)

    assert UnseenList.objects.count() == 1
    assert client.get(following).json() == {"cursor": ["This cursor has expired. Give none to start again."]}
