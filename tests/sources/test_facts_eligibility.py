from datetime import UTC, date, datetime

import pytest

from sources.adapters.types import Place, Posting
from sources.facts.summary import facts_of, term_named

SPONSORSHIP = {
    "not_offered": [
        "<p>Visa sponsorship available:</p><p>No</p>",
        "We do not offer housing, visa sponsorship, or relocation.",
        "We will not be sponsoring candidates.",
        "<li>Irish citizenship or permanent residency</li>",
        "Acme does not offer work visa sponsorship.",
        "We can’t sponsor <b>visas</b> for this role.",
        "You must be authorized to work in the U.S. without current or future sponsorship.",
        "Visa sponsorship is not available.",
        "Visa sponsorship: No",
        "Applicants who require sponsorship will not be considered.",
        "You must be a U.S. citizen or permanent resident.",
        "Nous ne proposons pas de parrainage de visa.",
    ],
    "offered": [
        "If you are not a citizen, we can sponsor your visa.",
        "You do not need a work permit as we provide visa sponsorship.",
        "Housing is not provided, visa sponsorship is available.",
        "Skilled Worker sponsorship is possible.",
        "Visa sponsorship is available.",
        "Sponsorship is available for the right candidate.",
        "Acme offers sponsorship for this role.",
        "We will sponsor qualified applicants.",
        "You need a driving licence. Visa sponsorship is available.",
        "We sponsor visas! However, we can't sponsor a visa for every role.",
        "We do not pay for relocation, but we offer visa sponsorship.",
        "<li>Visa sponsorship and relocation support</li>",
    ],
    "citizens_only": [
        "<li>Norwegian citizenship</li>",
        "U.S. citizenship is required.",
        "Must be a US citizen. We do not sponsor visas.",
    ],
    None: [
        "Acme sponsors local hackathons.",
        "We sponsor employee resource groups and local hackathons. Visa is one of our largest customers.",
        "We sponsor employees to attend conferences.",
        "We sponsor employees who run marathons for charity.",
        "We sponsor students at local universities.",
        "Sponsorship is available for your Series 7 and 63 licenses.",
        "Sponsorship is not available for your Series 7 and 63 licenses.",
        "CPA sponsorship is available.",
        "Secret clearance required (sponsorship available).",
        "FINRA licences are required; we will sponsor.",
        "We offer exam support, including study leave and sponsorship.",
        "You will win executive sponsorship without authority.",
        "We hire without regard to citizenship or visa status.",
        "Will you now or in the future require visa sponsorship?",
        "U.S. citizenship is not required.",
        "We offer company-sponsored health insurance.",
        "Must be an EU citizen or hold a valid work permit.",
    ],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value, texts in SPONSORSHIP.items() for text in texts])
def test_sponsorship_is_what_the_text_says(text, value):
    assert facts_of(Posting(description=text)).sponsorship == value


@pytest.mark.parametrize(
    ("text", "years", "open_end"),
    [
        ("Graduating in December 2027 or later.", (2027,), "or_later"),
        ("You graduate after May 2027.", (2027,), "or_later"),
        ("Expected graduation no earlier than Fall 2027.", (2027,), "or_later"),
        ("You must not graduate before December 2027.", (2027,), "or_later"),
        ("Graduating by June 2027.", (2027,), "or_earlier"),
        ("Graduation date of June 2027 or earlier.", (2027,), "or_earlier"),
        ("You graduate no later than the end of 2027.", (2027,), "or_earlier"),
        ("Must graduate before 2028.", (2028,), "before"),
        ("Graduation date before January 2028.", (2028,), "before"),
        ("Graduating before June 2028.", (2028,), "or_earlier"),
        ("Graduating after December 2027.", (2027,), "after"),
        ("Graduating in or after December 2027.", (2027,), "or_later"),
        ("Graduating December 2027 or later, but no later than June 2029.", (2027, 2028, 2029), None),
        ("Graduating in 2027.", (2027,), None),
        ("Graduating after May 2027 and before June 2028.", (2027, 2028), None),
        ("You graduate after May 2027. You must graduate before May 2029.", (2027, 2028, 2029), None),
    ],
)
def test_a_graduation_window_can_have_an_open_end(text, years, open_end):
    facts = facts_of(Posting(description=text))

    assert (facts.graduation_years, facts.graduation_open) == (years, open_end)


@pytest.mark.parametrize(
    ("title", "text", "terms"),
    [
        ("Intern (Summer 2027)", "Our Fall 2027 internship is next.", ["Summer 2027"]),
        ("2027 Summer Analyst", "", ["Summer 2027"]),
        ("2027 Tooling Intern (Autumn)", "", ["Fall 2027"]),
        ("Co-op, Spring/Summer '27", "", ["Spring 2027", "Summer 2027"]),
        ("Co-op, Fall 2026 or Winter 2027", "", ["Fall 2026", "Winter 2027"]),
        ("Stage été 2027", "", ["Summer 2027"]),
        ("Summer Intern", "", []),
        ("Spring Boot Intern 2027", "", []),
        ("Intern", "This internship runs in the summer of 2027.", ["Summer 2027"]),
        ("Intern", "Interns must be graduating between Fall 2027 and Spring 2028.", []),
        ("Intern", "This role is for Spring 2027, and we start hiring for Fall 2027 later.", ["Spring 2027"]),
        ("Graduate", "You graduate in May, with a start date in Fall 2027.", ["Fall 2027"]),
        ("Senior Engineer", "Our program began in summer 2024.", []),
    ],
)
def test_a_term_needs_a_season_and_a_year_that_are_the_roles(title, text, terms):
    assert list(facts_of(Posting(title=title, description=text)).terms) == terms


@pytest.mark.parametrize(
    ("name", "term"), [("summer-2027", "Summer 2027"), ("Autumn 2026", "Fall 2026"), ("summer", None)]
)
def test_a_term_can_be_asked_for_in_any_spelling(name, term):
    assert term_named(name) == term


@pytest.mark.parametrize(
    ("title", "text", "degrees"),
    [
        ("Research Intern (PhD)", "A bachelor's degree", ["phd"]),
        ("Intern, BS/MS", "", ["bachelor", "master"]),
        (
            "Intern",
            "<li>Pursuing a Bachelor’s or Master&#39;s degree</li><li>MBA a plus</li>",
            ["bachelor", "master", "mba"],
        ),
        ("Intern", "B.S., M.S. or Ph.D. in physics", ["bachelor", "master", "phd"]),
        ("Stage", "Vous préparez un Bac+5.", ["master"]),
        ("Scrum Master", "MS Excel, in Boston, MA or remote. Latency under 5 ms in production.", []),
        ("Intern", "A PhD is not required.", []),
    ],
)
def test_degrees_are_those_asked_for(title, text, degrees):
    assert list(facts_of(Posting(title=title, description=text)).degrees) == degrees


@pytest.mark.parametrize(
    ("text", "place", "deadline"),
    [
        ("Apply by January 15, 2027.", "", date(2027, 1, 15)),
        ("Applications close at 5 p.m. on Friday 15th January.", "", date(2027, 1, 15)),
        ("<h3>Application deadline</h3><p>2027-01-15</p>", "", date(2027, 1, 15)),
        ("Applications are accepted from December 8 to January 15.", "", date(2027, 1, 15)),
        ("Applications open December 8 and close January 15.", "", date(2027, 1, 15)),
        ("Date limite de candidature : 1er février 2027", "", date(2027, 2, 1)),
        ("Bewerbungsfrist: 01.02.2027", "", date(2027, 2, 1)),
        ("Fecha límite: 1 de febrero de 2027", "", date(2027, 2, 1)),
        ("Closing date: 01/02/2027", "London", date(2027, 2, 1)),
        ("Closing date: 01/02/2027", "Boston", date(2027, 1, 2)),
        ("Closing date: 01/02/2027", "Toronto", None),
        ("Apply by February 30, 2027.", "", None),
        ("Application deadline: rolling. The start is on June 1, 2027.", "", None),
        ("Applications will be accepted at least until January 15, 2027.", "", None),
        ("You will meet tight deadlines from June 1, 2027.", "", None),
    ],
)
def test_a_deadline_is_the_last_day_to_apply(text, place, deadline):
    posting = Posting(description=text, places=(Place(place),), posted_at=datetime(2026, 12, 1, tzinfo=UTC))

    assert facts_of(posting).deadline == deadline


def test_the_vendors_deadline_comes_first():
    assert facts_of(Posting(deadline=date(2027, 3, 1), description="Apply by May 1, 2027")).deadline == date(2027, 3, 1)


def test_a_date_without_a_year_needs_the_posting_date():
    assert facts_of(Posting(description="Apply by May 1.")).deadline is None
