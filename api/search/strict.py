"""django-filter, made strict: no value is dropped without a word, and each error names the value that is wrong."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from django_filters import rest_framework as filters
from django_filters.constants import EMPTY_VALUES
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request


class StrictFilterSet(filters.FilterSet):  # type: ignore[misc]
    base_filters: dict[str, Any]
    # The clean value of each filter that was given one. `check` sets it.
    chosen: dict[str, Any]

    def __init__(self, data: QueryDict, queryset: QuerySet[Any, Any], **options: Any) -> None:
        # django-filter copies each filter and builds a field for it, which for all of them costs more than a page.
        self.base_filters = {name: one for name, one in self.base_filters.items() if name in data}
        # It would also take only the last value of a repeated parameter.
        joined = {name: self.separator(name).join(data.getlist(name)) for name in self.base_filters}
        super().__init__(joined, queryset, **options)

    def separator(self, name: str) -> str:
        """A repeated parameter means what a comma means, or for words what a space means."""
        return " " if isinstance(self.base_filters[name], filters.CharFilter) else ","

    def check(self) -> None:
        """Raise DRF's error unless every value can be used."""
        if not self.is_valid():
            raise ValidationError({name: self.problems_with(name) for name in self.errors})
        self.chosen = {name: value for name, value in self.form.cleaned_data.items() if value not in EMPTY_VALUES}

    def problems_with(self, name: str) -> list[str]:
        problems = []
        for error in self.errors[name]:
            names_the_value = error.startswith(("'", '"'))
            problems.append(error if names_the_value else f"{self.data[name][:60]!r}: {error}")
        return problems

    def without(self, *left_out: str) -> QuerySet[Any, Any]:
        """The matches of every filter but these."""
        return self.narrowed(self.queryset, self.chosen.keys() - left_out)

    def narrowed(self, queryset: QuerySet[Any, Any], names: Collection[str]) -> QuerySet[Any, Any]:
        """By those of these filters that are chosen."""
        for name, value in self.chosen.items():
            if name in names:
                queryset = self.filters[name].filter(queryset, value)
        return queryset


class StrictFilterBackend(filters.DjangoFilterBackend):  # type: ignore[misc]
    """It leaves the checked filter set on the view as `search`, since paging and counting depend on what was chosen."""

    def get_filterset(self, request: Request, queryset: QuerySet[Any, Any], view: Any) -> Any:
        view.search = super().get_filterset(request, queryset, view)
        view.search.check()
        return view.search
