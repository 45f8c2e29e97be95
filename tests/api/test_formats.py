"""An employer's text stays text in every format."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import icalendar
import pytest

from api import feeds, tables
from api.site import sitemap
from jobs.models import SearchDocument
from sources.errors import Refusal

TITLE = '=1+1 Intern </script><!-- "x" & y, \\n; ]]> 日本語'
ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def job(rig):
    watched = rig.watch(company="@Acme <u>\uffff")
    places, deadline = "Austin, TX or Toronto, ON", {"application_deadline": "2027-01-10"}
    watched.board.add(TITLE, location=places, department="a;=2\r\nEND:VEVENT", hourly_pay=(30, 40), extra=deadline)
    watched.board.add("Director")
    watched.scan()
    return rig.jobs(level="internship")[0]


def test_atom(client, job):
    feed = ElementTree.fromstring(client.get("/feeds/jobs.atom", {"q": "intern \x0b"}).content)

    [entry] = feed.findall(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}title").startswith(f"{TITLE} at @Acme <u>")
    assert entry.find(f"{ATOM}link").get("href") == job["url"]
    assert entry.findtext(f"{ATOM}summary").count("Austin") == 1


def test_calendar(rig, client, job):
    [event] = icalendar.Calendar.from_ical(client.get("/feeds/deadlines.ics").content).walk("VEVENT")

    assert event["summary"].startswith(f"Deadline: {TITLE} at")
    assert (str(event["dtstart"].dt), event["url"]) == ("2027-01-10", job["url"])
    rig.wait(days=7)
    assert b"VEVENT" not in client.get("/feeds/deadlines.ics").content


def test_csv_and_export(rig, client, job, monkeypatch):
    text = client.get("/feeds/jobs.csv?level=internship").content.decode("utf-8-sig")

    [row] = csv.DictReader(io.StringIO(text))
    assert (row["title"], row["company"][:6], row["department"]) == (f"'{TITLE}", "'@Acme", "a;'=2 END:VEVENT")
    assert (tuple(row), row["pay_max"], row["countries"]) == (tables.COLUMNS, "40", "CA | US")
    assert rig.text("export", "level=internship") == text.replace("testserver", "127.0.0.1:8000")
    lines = [json.loads(line) for line in rig.text("export", "--format", "jsonl").splitlines()]
    assert lines == rig.run("export")["jobs"]
    assert [one["id"] for one in lines] == [one["id"] for one in rig.jobs()]
    with pytest.raises(Refusal, match="level: 'boss'"):
        rig.text("export", "level=boss")
    monkeypatch.setattr(feeds, "CSV_ROWS", 1)
    following = re.fullmatch(r'<(.*)>; rel="next"', client.get("/feeds/jobs.csv")["Link"])[1]
    assert lines[1]["id"] in client.get(following).content.decode()


def test_job_posting_markup(client, job):
    page = client.get(job["url"]).content.decode()

    posting = json.loads(re.search(r'<script type="application/ld\+json">(.*?)</script>', page)[1])
    assert (posting["@type"], posting["title"], posting["validThrough"]) == ("JobPosting", TITLE, "2027-01-10")
    assert [place["address"]["addressCountry"] for place in posting["jobLocation"]] == ["US", "CA"]
    assert (page.count("</script>"), page.count("<!--"), page.count("<u>")) == (1, 0, 0)
    assert client.get("/").content.decode().count("Austin, TX or Toronto, ON") == 1


@pytest.mark.parametrize("address", ["javascript:alert(1)", "//elsewhere.example", "ftp://a.example", "https:///x", ""])
def test_the_redirect_goes_only_to_a_web_address(rig, client, job, address):
    SearchDocument.objects.update(apply_to=address)

    assert (client.get(job["apply_url"]).status_code, rig.detail(job["id"]).json()["apply_url"]) == (404, None)


def test_the_redirect_takes_nothing_from_the_request_and_adds_no_header(client, job):
    SearchDocument.objects.update(apply_to="https://jobs.example/é\r\nSet-Cookie: a")

    response = client.get(job["apply_url"], {"next": "https://elsewhere.example"})

    assert response["Location"] == "https://jobs.example/%C3%A9%0D%0ASet-Cookie:%20a"


def test_a_divided_sitemap_holds_each_job_once(rig, client, monkeypatch):
    rig.watch(jobs=20)
    monkeypatch.setattr(sitemap, "JOBS_IN_A_FILE", 5)

    def addresses(address):
        return [entry[0].text for entry in ElementTree.fromstring(client.get(address).content)]

    _, *files = addresses("/sitemap.xml")

    assert len(files) == 16
    assert all(addresses(file) for file in files)  # An empty file would not be valid, so it names the front page.
    listed = [address for file in files for address in addresses(file) if address != "http://testserver/"]
    assert sorted(listed) == sorted(job["url"] for job in rig.jobs())


def test_a_former_slug_leads_to_the_companys_page(rig, client):
    rig.watch(jobs=1, company="Acme")
    rig.run("company", "rename", "acme", "Société")

    response = client.get("/companies/acme/?q=engineer", follow=True)

    assert response.redirect_chain == [("/companies/soci%C3%A9t%C3%A9/?q=engineer", 301)]
    assert "Engineer 1" in response.content.decode()


def test_an_atom_entry_is_updated_by_an_edit_and_not_by_a_rescan(rig, client):
    watched, days = rig.watch(jobs=1), []
    for title in ("Engineer 1", "Engineer II", "Engineer II"):
        rig.wait(days=1)
        watched.board.live[0].title = title
        watched.scan()
        days.append(client.get("/feeds/jobs.atom").content.decode().rpartition("<updated>")[2][:10])

    assert days == ["2027-01-04", "2027-01-06", "2027-01-06"]
