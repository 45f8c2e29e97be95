"""The listing's filters. Commas mean "any of", and an unknown filter or value is an error that names it."""

from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from typing import Any

import django_filters as filters
from django import forms
from django.http import QueryDict
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from api import companies, values
from api.search import matching, publication
from api.search.publication import NO_DEADLINE, UNDATED, Documents
from sources.facts.pay import IN_A_YEAR, PERIODS
from sources.facts.places.naming import stored_names
from sources.facts.summary import WORK_MODES, Degree, Level, Program, Sponsorship

PAGING = ("cursor", "page_size")
ORDERINGS = ("newest", "deadline", "relevance")
LONGEST_QUERY = 200


class AnyOf(filters.Filter):  # type: ignore[misc]
    field_class = values.Several

    def __init__(self, label: str, *, choices: Iterable[str] = (), **options: Any) -> None:
        self.choices = [str(choice) for choice in choices]
        if self.choices:
            options["read"] = values.one_of(self.choices)
        super().__init__(label=label, **options)

    def filter(self, documents: Documents, chosen: list[str]) -> Documents:
        return matching.with_tags(documents, self.field_name, chosen)


class Days(filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, label: str, method: str) -> None:
        super().__init__(label=label, method=method, min_value=0, max_value=3650)


def setting(label: str, choices: Iterable[str]) -> Any:
    """A parameter that narrows nothing by itself."""
    return filters.ChoiceFilter(
        label=label, choices=[(one, one) for one in choices], method=lambda documents, name, value: documents
    )


class Search(filters.FilterSet):  # type: ignore[misc]
    """A checked search, at one moment."""

    base_filters: dict[str, Any]

    q = filters.CharFilter(
        label='Words, "quoted phrases", OR and -exclusions.', method="by_words", max_length=LONGEST_QUERY
    )
    level = AnyOf("The career stage.", choices=Level, method="by_level")
    program = AnyOf("The kind of early-career role.", choices=Program)
    term = AnyOf("A season and a year, such as summer-2027.", read=values.term)
    degree = AnyOf("A degree that the posting names.", choices=Degree)
    company = AnyOf("A company's slug.", method="by_company")
    country = AnyOf("An ISO alpha-2 code.", read=values.country)
    region = AnyOf("A state's or province's name or code.", method="by_place")
    city = AnyOf("A city's name.", method="by_place")
    work_mode = AnyOf("Where the work is done.", choices=WORK_MODES)
    sponsorship = AnyOf("What the posting says of visas.", choices=Sponsorship)
    min_pay = filters.NumberFilter(
        label="What the top of the range must reach. Needs `currency`.", method="by_pay", min_value=0, max_value=10**12
    )
    currency = AnyOf("An ISO code. Currencies are never converted.", read=values.currency)
    pay_period = setting("The period of `min_pay`. A year by default.", PERIODS)
    posted_after = filters.DateTimeFilter(label="An ISO date or time, inclusive.", method="by_posting_date")
    posted_within = Days("Posted in the last so many days.", "by_age")
    deadline_before = filters.DateFilter(label="An ISO date, inclusive.", method="by_deadline")
    deadline_within = Days("With a deadline from today to so many days ahead.", "by_days_left")
    seen_after = filters.DateTimeFilter(label="Last seen on the board at or after this time.", method="by_sighting")
    ordering = setting("`newest` by default. `deadline` is soonest first.", ORDERINGS)

    def __init__(self, query: QueryDict, *, also: Collection[str] = PAGING) -> None:
        values.only(query, (*Search.base_filters, *also))
        self.query, self.now = query, timezone.now()
        # A repeated parameter means what a comma means. Taking only the last would drop jobs silently.
        given = {name: (" " if name == "q" else ",").join(texts) for name, texts in query.lists()}
        # django-filter copies each filter and builds a field for it, which for all of them costs more than a page.
        self.base_filters = {name: one for name, one in Search.base_filters.items() if name in given}
        super().__init__(given, queryset=publication.listing(self.now))
        if not self.is_valid():
            raise ValidationError({name: naming(given[name], errors) for name, errors in self.errors.items()})
        self.chosen = {name: value for name, value in self.form.cleaned_data.items() if value not in (None, "", [])}
        if "min_pay" in self.chosen and len(self.chosen.get("currency", ())) != 1:
            raise ValidationError({"currency": ["min_pay needs one currency, such as currency=USD."]})
        self.company_ids = companies.named(self.chosen.get("company", []))

    def documents(self, *, without: str = "") -> Documents:
        documents: Documents = self.queryset
        for name, value in self.chosen.items():
            if name != without:
                documents = self.filters[name].filter(documents, value)
        return documents

    def by_words(self, documents: Documents, name: str, text: str) -> Documents:
        return matching.with_words(documents, text, self.now)

    def by_level(self, documents: Documents, name: str, levels: list[str]) -> Documents:
        return matching.at_levels(documents, levels, self.chosen.get("q", ""))

    def by_company(self, documents: Documents, name: str, slugs: list[str]) -> Documents:
        return documents.filter(company__any=self.company_ids)

    def by_place(self, documents: Documents, name: str, places: list[str]) -> Documents:
        return matching.with_tags(documents, name, {one for place in places for one in stored_names(place, name)})

    def by_pay(self, documents: Documents, name: str, amount: Any) -> Documents:
        return documents.filter(yearly_pay__gte=float(amount * IN_A_YEAR[self.chosen.get("pay_period", "year")]))

    def by_posting_date(self, documents: Documents, name: str, moment: datetime) -> Documents:
        return documents.filter(listed_at__gte=moment) if moment > UNDATED else documents.filter(listed_at__gt=UNDATED)

    def by_age(self, documents: Documents, name: str, days: int) -> Documents:
        return self.by_posting_date(documents, name, self.now - timedelta(days=days))

    def by_deadline(self, documents: Documents, name: str, day: date) -> Documents:
        return documents.filter(due_on__lte=min(day, NO_DEADLINE - timedelta(days=1)))

    def by_days_left(self, documents: Documents, name: str, days: int) -> Documents:
        return documents.filter(due_on__range=(self.now.date(), self.now.date() + timedelta(days=days)))

    def by_sighting(self, documents: Documents, name: str, moment: datetime) -> Documents:
        return publication.seen_since(documents, moment)


def naming(value: str, errors: Iterable[str]) -> list[str]:
    return [error if error.startswith(("'", '"')) else f"{value[:60]!r}: {error}" for error in errors]


def problems_of(error: ValidationError) -> list[str]:
    detail: Any = error.detail
    return [f"{name}: {' '.join(problems)}" for name, problems in detail.items()]
