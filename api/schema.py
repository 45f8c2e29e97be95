"""What drf-spectacular cannot read off the views by itself, for the OpenAPI document."""

from collections.abc import Callable
from typing import Any

from django import forms
from drf_spectacular.contrib.django_filters import DjangoFilterExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_view

from api.search.filter_types import MOST_VALUES, AnyOfFilter
from api.search.selections import MINUS, UNKNOWN
from api.serializers import ProblemSerializer

PROBLEMS_BY_PARAMETER = {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}}
SHARED_RESPONSES = {
    304: OpenApiResponse(description="Unchanged since the ETag in If-None-Match."),
    400: OpenApiResponse(PROBLEMS_BY_PARAMETER, "What is wrong, by parameter."),
    414: OpenApiResponse(description="The address is longer than the web server takes."),
    429: OpenApiResponse(ProblemSerializer, "Over the rate limit. Retry-After gives the seconds to wait."),
    503: OpenApiResponse(ProblemSerializer, "The request took too long in the database, or the database is away."),
}
# By a filter's form field. Any other takes a string.
TYPES = {
    forms.IntegerField: {"type": "integer"},
    forms.DecimalField: {"type": "number"},
    forms.NullBooleanField: {"type": "boolean"},
    forms.UUIDField: {"type": "string", "format": "uuid"},
    forms.DateField: {"type": "string", "format": "date"},
    forms.DateTimeField: {"type": "string", "format": "date-time"},
}
TYPED_PLACE = OpenApiParameter("q", description="A place, or its first letters.")
BOUNDS = {"min_value": "minimum", "max_value": "maximum", "max_length": "maxLength"}


def operation(name: str, responses: dict[int, Any], **options: Any) -> Callable[[Any], Any]:
    """Name a view's operation, and give its responses by status."""
    by_status = dict(sorted((SHARED_RESPONSES | responses).items()))
    return extend_schema_view(get=extend_schema(name, responses=by_status, **options))


class Schema(AutoSchema):
    def get_paginated_name(self, serializer_name: str) -> str:
        view: Any = self.view
        return str(view.pagination_class.page_name)


class FilterParameters(DjangoFilterExtension):  # type: ignore[no-untyped-call]
    """The stock extension takes types from a model's columns, which these filters lack, and leaves out bounds."""

    priority = 1

    def get_schema_operation_parameters(self, auto_schema: Any, *args: Any, **kwargs: Any) -> list[dict[str, Any]]:
        declared = auto_schema.view.filterset_class.base_filters
        return [parameter_of(name, one) for name, one in declared.items()]


def parameter_of(name: str, declared: Any) -> dict[str, Any]:
    parameter = {"in": "query", "name": name, "description": declared.label}
    if isinstance(declared, AnyOfFilter):
        array = {
            "type": "array",
            "items": {"type": "string"} | enum_of(signed(declared.choices)),
            "maxItems": MOST_VALUES,
        }
        return parameter | {"schema": array, "style": "form", "explode": False}
    kind = TYPES.get(declared.field_class, {"type": "string"})
    bounds = {keyword: declared.extra[option] for option, keyword in BOUNDS.items() if option in declared.extra}
    choices = [value for value, _ in declared.extra.get("choices", [])]
    return parameter | {"schema": kind | bounds | enum_of(choices)}


def signed(choices: list[str]) -> list[str]:
    values = dict.fromkeys([*choices, UNKNOWN]) if choices else {}
    return [f"{sign}{value}" for sign in ("", MINUS) for value in values]


def enum_of(choices: list[str]) -> dict[str, Any]:
    return {"enum": choices} if choices else {}
