"""The feeds, as a feed reader and a calendar see them. Neither library here is the one that wrote them."""

from datetime import date
from xml.etree import ElementTree

import feedparser
import vobject


def calendar_at(client, address):
    calendar = vobject.readOne(client.get(address).text, validate=True)
    assert calendar.validate(raiseException=True)
    return calendar


def feed_at(client, address):
    feed = feedparser.parse(client.get(address).content)
    assert not feed.bozo
    return feed


def test_feeds_and_the_sitemap_are_valid_with_no_jobs(db, client):
    calendar = calendar_at(client, "/feeds/deadlines.ics")
    feed = feed_at(client, "/feeds/jobs.atom")
    sitemap = ElementTree.fromstring(client.get("/sitemap-jobs.xml").content)

    assert [component.name for component in calendar.components()] == ["VTIMEZONE"]
    assert feed.version == "atom10"
    assert feed.entries == []
    assert [entry[0].text for entry in sitemap] == ["http://testserver/"]


def test_a_moved_deadline_is_a_later_revision_of_the_same_event(rig, client):
    watched = rig.watch()
    posting = watched.board.add("Data Intern", extra={"application_deadline": "2027-02-10"})
    watched.scan()
    first = calendar_at(client, "/feeds/deadlines.ics").vevent
    rig.wait(hours=1)
    watched.scan()
    rescanned = calendar_at(client, "/feeds/deadlines.ics").vevent
    posting.extra = {"application_deadline": "2027-02-01"}
    watched.scan()

    moved = calendar_at(client, "/feeds/deadlines.ics").vevent

    assert rescanned.serialize() == first.serialize()
    assert moved.uid.value == first.uid.value
    assert moved.dtstart.value == date(2027, 2, 1)
    assert int(first.sequence.value) < int(moved.sequence.value) < 2**31
    assert moved.dtstamp.value > first.dtstamp.value
    assert moved.last_modified.value > first.last_modified.value


def test_each_feed_is_named_after_its_search(rig, client):
    rig.watch(jobs=1, company="Made-Up Bank")
    query = "q=robots&level=internship&term=summer-2027&company=made-up-bank"
    name = "“robots” · Internships · Summer 2027 · Made-Up Bank"

    assert feed_at(client, f"/feeds/jobs.atom?{query}").feed.title == f"Ladder: {name}"
    assert calendar_at(client, f"/feeds/deadlines.ics?{query}").x_wr_calname.value == f"Ladder deadlines: {name}"
    assert feed_at(client, "/feeds/jobs.atom").feed.title == "Ladder: All jobs"


def test_an_entry_says_who_may_apply_and_names_its_field(rig, client):
    watched = rig.watch()
    description = "<p>You are graduating in 2028.</p><p>Requires 1+ years of experience.</p><p>We sponsor visas.</p>"
    watched.board.add("Data Science Intern", description=description)
    watched.scan()

    [entry] = feed_at(client, "/feeds/jobs.atom").entries

    assert [tag.term for tag in entry.tags] == ["Data and AI"]
    assert "Sponsors visas · Class of 2028 · 1+ years of experience" in entry.summary
