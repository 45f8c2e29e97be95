"""Saved searches match exactly what the listing gives."""

import random
from datetime import timedelta
from urllib.parse import urlencode

from django.http import QueryDict
from django.utils import timezone

from api.search.filters import JobFilterSet, search_for
from jobs.models import SearchDocument
from ladder.alerts import matching, searches

TITLES = ["Data Science Intern, Summer 2027", "Software Co-op, Fall 2027", "New Grad C++ Engineer", "Senior Designer"]
PLACES = ["Oakland, CA", "San Francisco, CA", "Toronto, ON", "London, UK", "Remote", ""]
NOTES = [
    "Visa sponsorship is available. You are pursuing a PhD, and know Python.",
    "We do not offer visa sponsorship. You are graduating in 2028. This is a hybrid role.",
    "You need 5+ years of experience. This role is fully remote.",
]
# Each entry is drawn whole. A new filter needs one here.
FILTERS = [
    *({"q": words} for words in ("python", "swe", "-python", '"data science" OR c++', "remote intern", "next summer")),
    *({"q": words} for words in ("-remote -senior", "data OR toronto python", "phd -hybrid", "data internships", "-")),
    *({"title": words} for words in ("engineer", "-senior")),
    *({"level": levels} for levels in ("internship", "internship,new_grad", "-experienced")),
    *({"category": "software"}, {"category": "-data"}, {"program": "co_op"}, {"term": "summer-2027,unknown"}),
    *({"degree": "phd"}, {"graduation_year": "2028,unknown"}, {"max_experience": "2"}),
    *({"company": "one"}, {"company": "-one"}, {"country": "US,GB"}, {"region": "CA"}, {"city": "-Toronto"}),
    *({"near": "Oakland, CA"}, {"near": "Oakland, CA", "within_km": "5"}),
    *({"work_mode": "unknown,hybrid"}, {"sponsorship": "-not_offered,-citizens_only"}, {"currency": "USD"}),
    {"min_pay": "35", "currency": "USD", "pay_period": "hour"},
    *({"posted_after": "2026-12-30"}, {"posted_within": "3"}, {"seen_after": "2027-01-01"}),
    *({"deadline_before": "2027-01-10"}, {"deadline_within": "20"}),
]


def test_thousands_of_searches_cost_a_query_for_each_filter_and_agree_with_the_listing(
    rig, django_assert_max_num_queries
):
    rng = random.Random(1)
    now = timezone.now()
    for company in ("One", "Two"):
        watched = rig.watch(company=company)
        for number in range(30):
            watched.board.add(
                rng.choice(TITLES),
                location=rng.choice(PLACES),
                description=f"<p>{rng.choice(NOTES)} Team {number}.</p>",
                posted_at=now - timedelta(days=rng.randrange(9)),
                hourly_pay=rng.choice([None, (20, 30), (30, 40)]),
                extra=rng.choice([{}, {"application_deadline": f"2027-01-{rng.randint(6, 28):02}"}]),
            )
        watched.scan()
    batch = sorted(SearchDocument.objects.values_list("job", flat=True))[:45]
    filters = [*FILTERS, {"family": str(batch[0])}]
    assert {name for one in filters for name in one} == JobFilterSet.base_filters.keys() - {*searches.ARRANGING}
    drawn = [
        {name: value for one in rng.sample(filters, rng.randint(2, 4)) for name, value in one.items()}
        for _ in range(3000)
    ]
    saved = ["", *(urlencode(search) for search in [*filters, *drawn])]

    with django_assert_max_num_queries(3 * len(filters)):
        matches = matching.match(saved, batch, now)

    for search in saved[:200]:
        listed = search_for(QueryDict(search), now=now).qs.values_list("job", flat=True)
        assert set(matches[search]) == set(listed).intersection(batch), search
    assert sum(0 < len(matches[search]) < len(batch) for search in saved[:200]) > 100
    from_api = {job["id"] for job in rig.jobs(**QueryDict(saved[1]).dict())}
    assert {str(job_id) for job_id in matches[saved[1]]} == from_api.intersection(map(str, batch))


def test_a_search_that_can_no_longer_be_read_matches_nothing_and_says_so(rig, board, add_alert):
    alert = add_alert()
    alert.search = "company=gone"
    alert.save()
    [job_id] = SearchDocument.objects.values_list("job", flat=True)

    assert matching.match(["company=gone", ""], [job_id], timezone.now()) == {"company=gone": [], "": [job_id]}
    assert "can no longer be read" in rig.run("alert", "list")["alerts"][0]["note"]
