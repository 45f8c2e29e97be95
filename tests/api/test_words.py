"""Search that understands what is on the cards, and advice when it finds nothing."""

import pytest

from sources import policy
from tests.api.test_leaks import decide
from tests.api.test_search_page import Visit

REFUSES = "We do not offer visa sponsorship."
JOBS = {
    "data": ("Data Science Intern, Summer 2027", "London, UK", "Visa sponsorship is available. We use ReactJS."),
    "brand": ("Marketing Intern", "Palo Alto, CA", f"{REFUSES} You will study data with our London office."),
    "entry": ("Entry Level Robotics Engineer", "New York, NY", "This is a hybrid role. We use Node.js and React."),
    "cyber": ("Cyber Security Co-op", "London, ON", "This role is fully remote. We love Kubernetes and nodejs."),
    "sensing": ("Senior Remote Sensing Designer, Cybersecurity", "Munich, Germany", ""),
}
FOUND = {
    "wfh": "cyber",
    "remote sensing": "sensing",
    "hybrid": "entry",
    "hybrid or wfh": "entry cyber",
    "intern -remote": "data brand",
    "NYC": "entry",
    "USA": "brand entry",
    "jobs in the uk": "data",
    "München": "sensing",
    "internships in london": "data cyber",
    "internships in London, Ontario": "cyber",
    '"london"': "data brand cyber",
    "new grad": "entry",
    "graduate roles near me": "entry",
    "internships near Stanford": "brand",
    "London, ON": "cyber",
    "Portland, OR OR hybrid": "entry",
    "visa sponsorship": "data",
    "no visa sponsorship": "brand",
    '"visa sponsorship"': "data brand",
    "data": "data brand",
    "data internships": "data",
    "data internships summer 2027": "data",
    "internships next summer": "data",
    "internships near San Francisco": "brand",
    "react": "data entry",
    "React.js": "data entry",
    "nodejs": "entry cyber",
    "node.js": "entry cyber",
    "cybersecurity": "cyber sensing",
    "cyber security": "cyber sensing",
    "internships in it": "cyber",
    "internships that will sponsor": "data",
    "internships that sponsor H-1B": "data",
    "internships that don’t refuse sponsorship": "data cyber",
    "internships for international students": "data cyber",
    "I need a visa": "data entry cyber sensing",
    "internships that won't sponsor visas": "brand",
    "internships that are not remote": "data brand",
    "non-remote internship": "data brand",
    "internships outside the US": "data cyber",
    "internships not in London": "brand cyber",
    "internships not marketing": "data cyber",
    "I'm looking for a data internship": "data",
    "data or law internships": "data",
    "summer '27": "data",
    "internships within 40 miles of San Francisco, CA": "brand",
    "internships within 40 km of San Francisco, CA": "",
    "in Bayern": "sensing",
    "internships in England": "data",
    "jobs in Europe": "data sensing",
}


@pytest.fixture
def cards(rig):
    watched = rig.watch(company="Société Made-Up & Moody's")
    for title, location, text in JOBS.values():
        watched.board.add(title, location=location, description=f"<p>{text}</p>", department="")
    watched.scan()
    return watched


def names_found(rig, **query):
    titles = rig.titles(**query)
    return " ".join(name for name, (title, _, _) in JOBS.items() if title in titles)


def test_words_find_the_facts_that_they_name(rig, cards):
    assert {words: names_found(rig, q=words) for words in FOUND} == FOUND


def test_title_looks_nowhere_else(rig, cards):
    cases = {"data": "data", "london": "", "intern -marketing": "data", "cybersecurity": "cyber sensing", "!": ""}

    assert {words: names_found(rig, title=words) for words in cases} == cases


def spelling(client, words):
    found = client.get("/api/v1/advice/", {"q": words}).json()["spelling"]
    return found and (found["q"], found["count"])


def test_a_spelling_is_suggested_only_from_what_may_be_published(client, cards):
    cases = {
        "robtics": ("robotics", 1),
        "Robot enginer": ("robotics engineer", 1),
        "kubernets internships": ("kubernetes internships", 1),
        "desaigneer": ("designer", 1),
        "enginering": ("engineering", 1),
        "hybird": ("hybrid", 1),
        "robotics": None,
        "zymurgy": None,
    }
    assert {words: spelling(client, words) for words in cases} == cases

    decide(cards, policy.revoke)

    assert spelling(client, "robtics") is None


def test_no_spelling_comes_from_a_description_that_may_not_be_shown(client, cards):
    type(cards.source).objects.update(describe_until=None)  # As before the projector has caught up.

    assert spelling(client, "kubernets") is None
    assert spelling(client, "robtics") == ("robotics", 1)


def test_the_removal_that_helps_most_comes_first(client, cards):
    query = "q=-designer&level=internship&near=NYC&within_km=10&sponsorship=-offered"

    removals = client.get(f"/api/v1/advice/?{query}").json()["removals"]

    assert removals == [
        {"filter": "near", "parameters": ["near", "within_km"], "count": 2},
        {"filter": "level", "parameters": ["level"], "count": 1},
    ]


def test_a_sentence_that_finds_nothing_is_offered_without_the_part_that_no_job_has(client, cards):
    words = 'internships next fall near Oakland -"head office"'

    shorter = client.get("/api/v1/advice/", {"q": words}).json()["shorter"]

    assert shorter == [{"q": 'internships near Oakland -"head office"', "count": 1}]


def test_a_company_is_found_without_its_punctuation_or_accents(client, cards):
    cases = {"societe": 1, "SOCIÉTÉ made up": 1, "madeup and moodys": 1, "&": 1, "society": 0, "%": 0}

    assert {text: len(client.get("/api/v1/companies/", {"q": text}).json()["results"]) for text in cases} == cases


def test_words_that_name_a_sparse_fact_offer_the_jobs_that_do_not_state_it(client, cards):
    page = Visit(client, "/?q=internships+summer+2027+that+do+not+refuse+sponsorship")

    assert page.texts("p.hint") == ["1 more job states no term. Include it"]
    assert sorted(page.follow("Include it").titles) == [JOBS["cyber"][0], JOBS["data"][0]]
    assert Visit(client, "/?q=wfh").follow("Include them").texts("#count") == ["3 jobs"]


def test_a_radius_counts_the_jobs_in_its_country_that_state_no_city(rig, client):
    watched = rig.watch()
    watched.board.add("Data Intern", location="Remote, US")
    watched.board.add("Sales Intern", location="Remote, Germany")
    watched.scan()

    page = Visit(client, "/?near=Oakland,+CA&within_km=25")

    assert page.texts("p.hint") == ["1 other job states no city. See it"]
    assert page.follow("See it").titles == ["Data Intern"]
