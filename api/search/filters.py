"""The listing's filters.

To add one, declare it in `JobFilterSet`. The API, its OpenAPI document, the feeds, the site's addresses and
`ladder export` all take it from there. An `AnyOfFilter` with no `method` reads a document's tags, which must be
written first: see "Adding a filter" in docs/architecture.md.
"""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property, partial
from typing import Any
from uuid import UUID

from django.db.models import Q, Subquery
from django.http import QueryDict
from django.utils import timezone
from django_filters import rest_framework as filters
from rest_framework.exceptions import ValidationError

from api import companies
from api.search import matching, parameters, places, publication, sightings
from api.search.filter_types import AnyOfFilter, DaysFilter, Option, read_country, read_currency, read_term, read_year
from api.search.publication import NO_DEADLINE, UNDATED, Documents
from api.search.selections import UNKNOWN, selection_of
from api.search.strict import StrictFilterSet
from api.search.time_allowed import TimeAllowed
from api.search.words import conditions, reading, syntax
from sources.facts.pay import IN_A_YEAR, PERIODS
from sources.facts.summary import WORK_MODES, Category, Degree, Level, Program, Sponsorship

ORDERINGS = ("newest", "deadline", "relevance")
# They narrow nothing.
OPTIONS = ("ordering", "group", "exact")
LONGEST_QUERY = 200
MOST_YEARS = 100
# What one request may spend in a large listing: on all its exact counts, and on closer estimates for its advice.
COUNTING_SECONDS = 0.05
SURVEYING_SECONDS = 0.035
# Parameters that make one filter together, by the name of the first.
JOINT_FILTERS = {"currency": ("currency", "min_pay", "pay_period"), "near": ("near", "within_km")}
# The filters that read a document's tags.
BY_TAGS = {
    *("category", "program", "term", "degree", "graduation_year", "max_experience"),
    *("country", "region", "city", "near", "work_mode", "sponsorship", "currency"),
}


class JobFilterSet(StrictFilterSet):
    """One search, at one moment."""

    q = filters.CharFilter(
        label='Words, "quoted phrases", OR and -exclusions. Facts such as remote or in London are understood.',
        method="by_words",
        max_length=LONGEST_QUERY,
        validators=[syntax.check_size],
    )
    title = filters.CharFilter(
        label="Words as in `q`, looked for in the title alone.",
        method="by_title",
        max_length=LONGEST_QUERY,
        validators=[syntax.check_size],
    )
    level = AnyOfFilter(label="The career stage.", choices=Level, method="by_level")
    category = AnyOfFilter(label="The field of work.", choices=Category)
    program = AnyOfFilter(label="The kind of early-career role.", choices=Program)
    term = AnyOfFilter(label="A season and a year, such as summer-2027.", read=read_term)
    degree = AnyOfFilter(label="A degree that the posting names.", choices=Degree)
    graduation_year = AnyOfFilter(label="A year of graduation that the employer asks for.", read=read_year)
    max_experience = filters.NumberFilter(
        label="The most years of experience that it may require. A job that states none passes.",
        method="by_experience",
        min_value=0,
        max_value=MOST_YEARS,
    )
    company = AnyOfFilter(label="A company's slug.", method="by_company", read=str.lower)
    country = AnyOfFilter(label="An ISO alpha-2 code.", read=read_country)
    region = AnyOfFilter(label="A state's or province's name or code.", method="by_place")
    city = AnyOfFilter(label="A city's name, or one of several namesakes: London/Ontario/CA.", method="by_place")
    near = filters.CharFilter(
        label="A place as a person writes it, such as Oakland, CA.",
        method="by_distance",
        max_length=places.LONGEST_PLACE,
        validators=[places.check_known],
    )
    within_km = filters.NumberFilter(
        label=f"The radius around `near`. {places.DEFAULT_KM} by default.",
        method="unchanged",
        min_value=0,
        max_value=places.MOST_KM,
    )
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
    family = filters.UUIDFilter(label="A job's id, for all the jobs of its family.", method="by_family")
    group = Option(label="`family` lists one role in several places or seasons once.", choices=["family"])
    ordering = Option(
        label="`newest` by default. `deadline` is soonest first, and doubtful ones last.", choices=ORDERINGS
    )
    exact = Option(
        label="`true` estimates no count, cuts no page short and ranks every match, which can take seconds.",
        choices=["true"],
    )

    def __init__(self, *args: Any, now: datetime | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.now = now or timezone.now()
        # The searches that `changed` makes share these.
        self.counting_time, self.surveying_time = TimeAllowed(COUNTING_SECONDS), TimeAllowed(SURVEYING_SECONDS)

    def check(self) -> None:
        super().check()
        currencies = selection_of(self.chosen.get("currency", [])).wanted
        if "min_pay" in self.chosen and len(set(currencies) - {UNKNOWN}) != 1:
            raise ValidationError({"currency": ["min_pay needs one currency, such as currency=USD."]})
        if "within_km" in self.chosen and "near" not in self.chosen:
            raise ValidationError({"near": ["within_km needs a place, such as near=Oakland, CA."]})
        slugs = selection_of(self.chosen.get("company", []))
        self.company_ids = companies.ids_of([*slugs.wanted, *slugs.unwanted])
        # The place that `near` is taken to mean, and what else it can mean.
        readings = places.readings_of(self.chosen["near"]) if "near" in self.chosen else []
        self.near, self.namesakes = next(iter(readings), None), readings[1:]

    @property
    def words(self) -> str:
        return str(self.chosen.get("q", ""))

    @property
    def query(self) -> reading.Query:
        return reading.read(self.words, self.now.date())

    @cached_property
    def ranking(self) -> conditions.Ranking | None:
        """None if there are no words to rank by."""
        groups = self.query.wanted + reading.read_literally(self.chosen.get("title", "")).wanted
        return conditions.Ranking(groups) if groups else None

    @property
    def is_grouped(self) -> bool:
        return "group" in self.chosen

    @property
    def near_me(self) -> str:
        """Such words in `q`, unless a place is named too."""
        return "" if self.near else self.query.near_me

    @property
    def km(self) -> float:
        return float(self.chosen.get("within_km", places.DEFAULT_KM))

    def intersected(self, documents: Documents, *left_out: str) -> Documents:
        """The same matches, for a query that reads them all. The index of tags then rules out as many as it can.

        The planner takes a common level for no help, though it may exclude all the jobs that another filter keeps.
        Asked among the tags too, it is intersected with that filter before any job is read.
        """
        chosen = self.chosen.keys() - left_out
        if "level" in chosen:
            levels = selection_of(self.chosen["level"]).among(Level)
            documents = conditions.despite_level(documents, levels, self.query)
            documents = documents.filter(matching.has_tags("level", levels)) if chosen & BY_TAGS else documents
        if "near" in chosen:
            documents = documents.filter(places.close_cover(self.near, self.km))
        return documents

    def parameters_of(self, name: str) -> tuple[str, ...]:
        return JOINT_FILTERS.get(name, (name,))

    def changed(self, *dropping: str, **setting: str) -> "JobFilterSet":
        """Another checked search of the same documents, at the same moment."""
        query = QueryDict(mutable=True)
        query.update(self.data)
        search = JobFilterSet(parameters.changed(query, dropping, **setting), self.queryset, now=self.now)
        search.counting_time, search.surveying_time = self.counting_time, self.surveying_time
        search.check()
        return search

    def unchanged(self, documents: Documents, name: str, value: object) -> Documents:
        return documents

    def by_words(self, documents: Documents, name: str, text: str) -> Documents:
        return conditions.with_words(documents, self.query, self.now)

    def by_title(self, documents: Documents, name: str, text: str) -> Documents:
        return conditions.with_title(documents, reading.read_literally(text))

    def by_level(self, documents: Documents, name: str, levels: list[str]) -> Documents:
        return conditions.at_levels(documents, selection_of(levels).among(Level), self.query)

    def by_company(self, documents: Documents, name: str, slugs: list[str]) -> Documents:
        return documents.filter(selection_of(slugs).condition(self.is_of_companies))

    def is_of_companies(self, slugs: list[str]) -> Q:
        return Q(company__any=[self.company_ids[slug] for slug in slugs if slug in self.company_ids])

    def by_place(self, documents: Documents, name: str, typed: list[str]) -> Documents:
        return documents.filter(selection_of(typed).condition(partial(places.is_in_any, name)))

    def by_distance(self, documents: Documents, name: str, text: str) -> Documents:
        return documents.filter(places.is_near_when_read(self.near, self.km))

    def by_experience(self, documents: Documents, name: str, years: Decimal) -> Documents:
        return documents.filter(matching.has_tags("experience", [UNKNOWN, *map(str, range(int(years) + 1))]))

    def by_family(self, documents: Documents, name: str, job_id: UUID) -> Documents:
        """The job may have closed since its link was made."""
        family = publication.published(self.now).filter(job=job_id).values("family")
        return documents.filter(Q(family=Subquery(family)) | Q(job=job_id))

    def by_pay(self, documents: Documents, name: str, amount: Decimal) -> Documents:
        period = self.chosen.get("pay_period", "year")
        pays_enough = Q(yearly_pay__gte=float(amount * IN_A_YEAR[period]))
        if UNKNOWN in self.chosen["currency"]:
            pays_enough |= matching.has_tags("currency", [UNKNOWN])
        return documents.filter(pays_enough)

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


def search_for(
    query: QueryDict, *, also: Collection[str] = (), queryset: Documents | None = None, now: datetime | None = None
) -> JobFilterSet:
    """The way from a query string to a checked search, whose `qs` holds the matches.

    `also` names the caller's own parameters. The documents searched are the listing, unless `queryset` gives others.
    """
    now = now or timezone.now()
    parameters.refuse_unknown(query, (*JobFilterSet.base_filters, *also))
    search = JobFilterSet(query, publication.listing(now) if queryset is None else queryset, now=now)
    search.check()
    return search
