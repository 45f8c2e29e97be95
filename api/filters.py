"""The listing's filters. Commas mean "any of", and an unknown filter or value is an error that names it."""

from collections.abc import Iterable

import django_filters as filters
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api import paging
from api.publication import Documents, of_companies
from sources.facts.level import Level
from sources.facts.summary import WORK_MODES


class AnyText(filters.BaseInFilter, filters.CharFilter):  # type: ignore[misc]
    pass


class AnyChoice(filters.BaseInFilter, filters.ChoiceFilter):  # type: ignore[misc]
    pass


def any_of(values: Iterable[str]) -> AnyChoice:
    return AnyChoice(choices=[(str(value), value) for value in values])


class JobFilters(filters.FilterSet):  # type: ignore[misc]
    level = any_of(Level)
    work_mode = any_of(WORK_MODES)
    company = AnyText(method=lambda documents, name, slugs: of_companies(documents, slugs))
    posted_after = filters.DateTimeFilter(field_name="posted_at", lookup_expr="gte")
    seen_after = filters.DateTimeFilter(field_name="last_seen_at", lookup_expr="gte")
    deadline_before = filters.DateFilter(field_name="deadline", lookup_expr="lte")


KNOWN = (*JobFilters.base_filters, *paging.PARAMETERS)


def narrow(documents: Documents, query: QueryDict) -> Documents:
    if unknown := [name for name in query if name not in KNOWN]:
        raise ValidationError({name: [f"Unknown filter. Use {', '.join(KNOWN)}."] for name in unknown})
    # A repeated parameter means what a comma means. Taking only the last would drop jobs silently.
    chosen = JobFilters({name: ",".join(values) for name, values in query.lists()}, queryset=documents)
    if not chosen.is_valid():
        raise ValidationError({name: list(errors) for name, errors in chosen.errors.items()})
    narrowed: Documents = chosen.qs
    return narrowed
