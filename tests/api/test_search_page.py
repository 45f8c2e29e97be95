"""The search page, as a browser without JavaScript uses it."""

import csv
import io
from urllib.parse import urlencode

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from api.site import employers, listing

REFUSES = "<p>We are unable to sponsor visas.</p>"


class Visit:
    """One page, and the ways on from it."""

    def __init__(self, client, address, status=200):
        response = client.get(address)
        assert response.status_code == status
        self.client = client
        self.page = LexborHTMLParser(response.text)

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.page.css(selector)]

    @property
    def titles(self):
        return self.texts(".card h3, .card h2")

    def link(self, words):
        [href] = {
            link.attrs["href"]
            for link in self.page.css("main a")
            if words in " ".join((link.attrs.get("aria-label") or link.text()).split())
        }
        return href

    def follow(self, words):
        return Visit(self.client, self.link(words))

    def submit(self, *ticking, **typing):
        """Tick the options with these labels, type into these fields, and send the form."""
        for words in ticking:
            [field] = [label.css_first("input") for label in self.page.css("label") if words in label.text()]
            if field.attrs["type"] == "radio":
                del self.page.css_first(f"[name={field.attrs['name']}][checked]").attrs["checked"]
            field.attrs["checked"] = ""
        sent = []
        for field in self.page.css("#search [name], [form=search][name]"):
            if field.tag == "select":
                chosen = field.css_first("[selected]") or field.css_first("option")
                sent.append((field.attrs["name"], chosen.attrs["value"] or ""))
            elif field.attrs.get("type") not in ("checkbox", "radio") or "checked" in field.attrs:
                sent.append((field.attrs["name"], field.attrs["value"] or ""))
        return Visit(
            self.client, f"/?{urlencode([*(pair for pair in sent if pair[0] not in typing), *typing.items()])}"
        )


@pytest.fixture
def visit(rig, client):
    acme = rig.watch(company="Acme")
    soon = {"application_deadline": "2027-01-10"}
    sooner = {"application_deadline": "2027-01-08"}
    acme.board.add("Data Science Intern, Summer 2027", location="Palo Alto, CA", hourly_pay=(30, 40), extra=soon)
    acme.board.add("Data Analyst Intern", location="Oakland, CA")
    acme.board.add("Data Engineer Intern, Summer 2027", location="San Francisco, CA", description=REFUSES)
    acme.board.add("Robotics Intern", location="London, UK", description="<p>Data.</p>", extra=sooner)
    acme.board.add("Senior Designer", location="New York, NY")
    beta = rig.watch(company="Beta")
    for place in ("London, ON", "Austin, TX", "Denver, CO"):
        beta.board.add("Sales Intern", location=place, description="<p>Sell things.</p>")
    acme.scan()
    beta.scan()
    return lambda address="/", status=200: Visit(client, address, status)


def test_the_form_asks_what_people_mean_and_offers_the_jobs_that_do_not_say(visit):
    front = visit()
    assert front.texts("legend")[0] == "Field of work"
    assert "Summer 2027 0" in visit("/?q=robotics").texts("label")  # So that one can subscribe before any is posted.

    found = front.submit("Data and AI", "Summer 2027", "Hide jobs that will not sponsor", near="San Francisco")

    assert found.titles == ["Data Science Intern, Summer 2027"]
    assert "1 more job states no term. Include it" in found.texts(".hint")
    assert sorted(found.follow("Include it").titles) == ["Data Analyst Intern", "Data Science Intern, Summer 2027"]
    assert "London, England, United Kingdom" in visit("/?near=London").texts(".chips .on")[0]
    assert visit("/?near=London").follow("London, Ontario").titles == ["Sales Intern"]


def test_sending_the_form_untouched_keeps_any_search(visit):
    for query in (
        "q=data&ordering=deadline&deadline_within=30&level=internship",
        "degree=phd,master&graduation_year=2040&max_experience=7&sponsorship=-offered&term=-summer-2027",
        "near=Oakland, CA&within_km=7.5&company=-beta&region=California&title=data&work_mode=unknown",
        "min_pay=35&currency=USD,unknown&pay_period=hour&category=data,-sales&country=US",
    ):
        before = visit(f"/?{query}")
        after = before.submit()

        assert sorted(after.texts(".chips .on")) == sorted(before.texts(".chips .on")) != []
        assert after.titles == before.titles


def test_a_role_in_several_places_is_one_card_and_its_company_can_be_hidden(visit):
    front = visit()

    assert front.titles.count("Sales Intern") == 1
    assert front.texts("#count") == ["7 jobs in 5 roles"]
    assert front.follow("See all 3 postings").titles == ["Sales Intern"] * 3
    assert len(front.follow("Sales Intern").texts(".siblings a")) == 2
    hidden = front.follow("Hide company: Beta")
    assert "Sales Intern" not in hidden.titles
    assert hidden.follow("Remove the filter Not Beta").titles == front.titles


def test_an_empty_page_offers_a_spelling_a_tab_or_a_filter_to_remove(visit):
    assert visit("/?q=robtics").follow("Did you mean “robotics”").titles == ["Robotics Intern"]
    assert visit("/?q=robotics next summer").follow("Search for “robotics”").titles == ["Robotics Intern"]
    assert visit("/?q=designer").follow("Look under All jobs").titles == ["Senior Designer"]
    assert visit("/?country=GB&term=summer-2027").texts(".ways-out li") == [
        "Remove United Kingdom 2 jobs",
        "Remove Summer 2027 1 job",
    ]


def test_a_search_that_fails_keeps_its_form(visit):
    too_high = visit("/?min_pay=900&currency=USD&pay_period=hour")
    assert too_high.texts(".ways-out li") == ["Remove USD 900+ per hour 7 jobs"]
    assert too_high.submit(min_pay="35").titles == ["Data Science Intern, Summer 2027"]

    misplaced = visit("/?q=robotics&near=Lndon&within_km=10", status=400)
    assert "“Lndon” is no place" in misplaced.texts(".notice")[0]
    assert misplaced.page.css_first("#near").attrs["value"] == "Lndon"
    assert misplaced.titles == ["Robotics Intern"]
    assert misplaced.follow("Did you mean London, England").texts(".chips .on")[0].startswith("Within 10 km of London")
    assert len(visit("/?level=boss&min_pay=5&cursor=x&company=nobody", status=400).texts(".notice")) == 4


def test_another_name_for_a_value_ticks_the_counted_option(rig, visit):
    rig.run("company", "rename", "acme", "Apex")

    found = visit("/?level=experienced&city=NYC&company=acme")

    assert found.texts("label:has([type=checkbox][checked])") == ["New York City 1", "Apex 1"]


def test_an_order_hides_nothing_and_the_feeds_follow_it(client, visit):
    by_deadline = visit("/?q=data").follow("Deadline")
    atom = feedparser.parse(client.get(by_deadline.page.css_first("#feed").attrs["value"]).content)
    rows = csv.DictReader(io.StringIO(client.get(by_deadline.link("Download a CSV")).text))

    assert by_deadline.titles[:2] == ["Robotics Intern", "Data Science Intern, Summer 2027"]
    assert len(by_deadline.titles) == 4
    assert [entry.title for entry in atom.entries] == [f"{title} at Acme" for title in by_deadline.titles]
    assert [row["title"] for row in rows] == by_deadline.titles
    assert by_deadline.link("Add to").startswith("webcal://testserver/feeds/deadlines.ics?q=data&")
    assert visit("/?q=data&ordering=relevance").follow("Closing soon").titles == by_deadline.titles[:2]


def test_each_page_leads_back_to_the_one_before(rig, visit, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 1)
    monkeypatch.setattr(employers, "PAGE_SIZE", 1)
    rig.watch(jobs=1, company="Gamma")

    for address in ("/", "/companies/"):
        first = visit(address)
        second = first.follow("Next page")
        third = second.follow("Next page")

        assert third.follow("Previous page").titles == second.titles != third.titles
        assert second.follow("Previous page").titles == first.titles
        assert second.follow("Previous page").texts("[rel=prev]") == []


def test_no_note_says_that_a_choice_keeps_the_jobs_that_it_leaves_out(rig, client):
    watched = rig.watch()
    watched.board.add("Data Intern")
    watched.scan()

    for name, value in (("graduation_year", "2028"), ("degree", "bachelor"), ("degree", "-unknown")):
        page = client.get("/", {name: value}).text
        assert page.count("Not stated by 1 job.") == 1
    kept = client.get("/", {"graduation_year": "2028,unknown", "degree": "-phd"}).text
    assert kept.count("Not stated by 1 job, which every choice keeps.") == 2
