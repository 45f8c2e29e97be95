"""`unknown` and `-VALUE`, on the filters of listed values."""

import pytest


@pytest.fixture
def sparse(rig):
    acme = rig.watch(company="Acme")
    sponsors = "<p>Visa sponsorship is available. You are pursuing a PhD.</p>"
    refuses = "<p>We do not offer visa sponsorship. You are pursuing a Bachelor's degree.</p>"
    acme.board.add("A Intern, Summer 2027", location="New York, NY; Toronto, ON", description=sponsors)
    acme.board.add("B Intern", location="Austin, TX", description=refuses, hourly_pay=(30, 40))
    acme.scan()
    other = rig.watch(company="Zenith")
    other.board.add("C Director", location="Anywhere", description="")
    other.scan()


def test_values_can_be_left_out_and_the_unknown_asked_for(rig, sparse):
    cases = {
        "sponsorship=-not_offered,-citizens_only": "AC",
        "sponsorship=Unknown": "C",
        "sponsorship=-unknown": "AB",
        "degree=bachelor,unknown": "BC",
        "term=-summer-2027": "BC",
        "country=US,-CA": "B",
        "city=-NYC": "BC",
        "region=unknown": "C",
        "currency=unknown": "AC",
        "company=-ACME": "C",
        "company=unknown": "",
        "company=-unknown": "ABC",
        "level=-internship": "C",
        "level=internship,-internship": "",
    }

    found = {query: "".join(title[0] for title in rig.titles(**dict([query.split("=")]))) for query in cases}

    assert found == cases


def test_facets_count_the_unknown_and_list_what_is_chosen(client, sparse):
    facets = client.get("/api/v1/facets/?city=NYC,-Paris&company=-zenith").json()["facets"]

    assert [(one["value"], one["count"]) for one in facets["company"]] == [("acme", 1), ("zenith", 0)]
    assert "NYC" not in [one["value"] for one in facets["city"]]
    unknown = client.get("/api/v1/facets/").json()["facets"]["term"][-1]
    assert unknown == {"value": "unknown", "label": "Not stated", "count": 2}


def test_a_wrong_value_is_refused_with_a_minus_too(client, sparse):
    for query in (
        "degree=-wizard",
        "company=-nobody",
        "city=-",
        "min_pay=1&currency=-USD",
        "min_pay=1&currency=unknown",
    ):
        assert client.get(f"/api/v1/jobs/?{query}").status_code == 400


def test_field_of_work_graduation_and_experience_narrow_the_listing(rig):
    watched = rig.watch()
    watched.board.add("Marketing Intern", description="<p>Your graduation date is in June 2028.</p>", department="")
    watched.board.add("Software Engineer", description="<p>You have 2+ years of experience.</p>", department="")
    watched.scan()
    cases = [
        ("S", {"category": "software"}),
        ("M", {"category": "-software"}),
        ("M", {"graduation_year": "2028"}),
        ("S", {"graduation_year": "2027,unknown"}),
        ("M", {"max_experience": 1.5}),
        ("MS", {"max_experience": 2}),
    ]

    assert [("".join(title[0] for title in rig.titles(**query)), query) for _, query in cases] == cases


def test_jobs_that_state_no_pay_can_be_kept_beside_a_least_pay(rig, sparse):
    assert len(rig.jobs(min_pay=50, pay_period="hour", currency="USD,unknown")) == 2
    assert len(rig.jobs(min_pay=40, pay_period="hour", currency="USD,unknown")) == 3
