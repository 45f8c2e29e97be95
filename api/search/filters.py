"""The listing's filters.

To add one, declare it in `JobFilterSet`. The API, its OpenAPI document, the feeds, the site's addresses and
`ladder export` all take it from there. An `AnyOfFilter` with no `method` reads a document's tags, which must be
written first: see "Adding a filter" in docs/architecture.md.
"""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from django.http import QueryDict
from django.utils import timezone
from django_filters import rest_framework as filters
from rest_framework.exceptions import ValidationError

from api import companies
from api.search import matching, parameters, publication, sightings
from api.search.filter_types import AnyOfFilter, DaysFilter, Option, read_country, read_currency, read_term
from api.search.publication import NO_DEADLINE, UNDATED, Documents
from api.search.strict import StrictFilterSet
from sources.facts.pay import IN_A_YEAR, PERIODS
from sources.facts.places.naming import stored_names
from sources.facts.summary import WORK_MODES, Degree, Level, Program, Sponsorship

ORDERINGS = ("newest", "deadline", "relevance")
LONGEST_QUERY = 200


class JobFilterSet(StrictFilterSet):
    """One search, at one moment."""

    q = filters.CharFilter(
        label='Words, "quoted phrases", OR and -exclusions.',
        method="by_words",
        max_length=LONGEST_QUERY,
        validators=[matching.check_size],
    )
    level = AnyOfFilter(label="The career stage.", choices=Level, method="by_level")
    program = AnyOfFilter(label="The kind of early-career role.", choices=Program)
    term = AnyOfFilter(label="A season and a year, such as summer-2027.", read=read_term)
    degree = AnyOfFilter(label="A degree that the posting names.", choices=Degree)
    company = AnyOfFilter(label="A company's slug.", method="by_company")
    country = AnyOfFilter(label="An ISO alpha-2 code.", read=read_country)
    region = AnyOfFilter(label="A state's or province's name or code.", method="by_place")
    city = AnyOfFilter(label="A city's name.", method="by_place")
    work_mode = AnyOfFilter(label="Where the work is done.", choices=WORK_MODES)
    sponsorship = AnyOfFilter(label="What the posting says of visas.", choices=Sponsorship)
    min_pay = filters.NumberFilter(
        label="What the top of the range must reach. Needs `currency`.", method="by_pay", min_value=0, max_value=10**12
    )
    currency = AnyOfFilter(label="An ISO code. Currencies are never converted.", read=read_currency)
    pay_period = Option(label="The period of `min_pay`. A year by default.", choices=PERIODS)
    posted_after = filters.DateTimeFilter(label="An ISO date or time, inclusive.", method="by_posting_date")
    posted_within = DaysFilter(label="Posted in the last so many days.", method="by_age")
    deadline_before = filters.DateFilter(label="An ISO date, inclusive.", method="by_deadline")
    deadline_within = DaysFilter(label="With a deadline from today to so many days ahead.", method="by_days_left")
    seen_after = filters.DateTimeFilter(label="Last seen on the board at or after this time.", method="by_sighting")
    ordering = Option(
        label="`newest` by default. `deadline` is soonest first, and doubtful ones last.", choices=ORDERINGS
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.now = timezone.now()

    def check(self) -> None:
        super().check()
        if "min_pay" in self.chosen and len(self.chosen.get("currency", [])) != 1:
            raise ValidationError({"currency": ["min_pay needs one currency, such as currency=USD."]})
        self.company_ids = companies.ids_of(self.chosen.get("company", []))

    @property
    def words(self) -> str:
        return str(self.chosen.get("q", ""))

    def by_words(self, documents: Documents, name: str, text: str) -> Documents:
        return matching.with_words(documents, text, self.now)

    def by_level(self, documents: Documents, name: str, levels: list[str]) -> Documents:
        return matching.at_levels(documents, levels, self.words)

    def by_company(self, documents: Documents, name: str, slugs: list[str]) -> Documents:
        return documents.filter(company__any=self.company_ids)

    def by_place(self, documents: Documents, name: str, places: list[str]) -> Documents:
        names = {stored for place in places for stored in stored_names(place, name)}
        return matching.with_tags(documents, name, names)

    def by_pay(self, documents: Documents, name: str, amount: Decimal) -> Documents:
        period = self.chosen.get("pay_period", "year")
        return documents.filter(yearly_pay__gte=float(amount * IN_A_YEAR[period]))

    def by_posting_date(self, documents: Documents, name: str, moment: datetime) -> Documents:
        if moment <= UNDATED:
            return documents.filter(listed_at__gt=UNDATED)
        return documents.filter(listed_at__gte=moment)

    def by_age(self, documents: Documents, name: str, days: int) -> Documents:
        return self.by_posting_date(documents, name, self.now - timedelta(days=days))

    def by_deadline(self, documents: Documents, name: str, day: date) -> Documents:
        return documents.filter(due_on__lte=min(day, NO_DEADLINE - timedelta(days=1)))

    def by_days_left(self, documents: Documents, name: str, days: int) -> Documents:
        today = self.now.date()
        return documents.filter(due_on__range=(today, today + timedelta(days=days)))

    def by_sighting(self, documents: Documents, name: str, moment: datetime) -> Documents:
        return sightings.seen_since(documents, moment)


def search_for(query: QueryDict, *, also: Collection[str] = ()) -> JobFilterSet:
    """A checked search of the listing, outside DRF's views. `also` names the caller's own parameters."""
    parameters.refuse_unknown(query, (*JobFilterSet.base_filters, *also))
    search = JobFilterSet(query, publication.listing(timezone.now()))
    search.check()
    return search
