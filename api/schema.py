"""The API in OpenAPI's terms. These classes only describe: `serializers` builds the responses."""

from collections.abc import Callable, Iterable
from typing import Any

import django_filters as filters
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers as fields

from api import changes, values
from api.search import facets
from api.search.filters import AnyOf, Days, Search
from sources.facts.pay import PERIODS
from sources.facts.summary import WORK_MODES, Degree, Level, Program, Sponsorship


def shape(title: str, /, **members: Any) -> Any:
    return type(inline_serializer(title, members))


def text(words: str = "", *, null: bool = False) -> Any:
    return fields.CharField(help_text=words or None, allow_null=null)


def choice(choices: Iterable[str], *, null: bool = False) -> Any:
    return fields.ChoiceField([str(one) for one in choices], allow_null=null)


def job_fields() -> dict[str, Any]:
    return {
        "id": text("Opaque. It survives edits, closing and reopening."),
        "title": text(),
        "company": Employer(),
        "level": choice(Level),
        "program": choice(Program, null=True),
        "terms": fields.ListField(child=text("Such as Summer 2027.")),
        "degrees": fields.ListField(child=choice(Degree)),
        "department": text(null=True),
        "employment_type": text(null=True),
        "locations": Location(many=True),
        "work_mode": choice(WORK_MODES, null=True),
        "pay": Pay(allow_null=True),
        "sponsorship": choice(Sponsorship, null=True),
        "deadline": fields.DateField(allow_null=True),
        "posted_at": fields.DateTimeField(allow_null=True),
        "first_seen_at": fields.DateTimeField(),
        "last_seen_at": fields.DateTimeField(help_text="It moves without an entry in the change feed."),
        "status": choice(["active", "expired"]),
        "url": fields.URLField(),
        "apply_url": fields.URLField(allow_null=True, help_text="A redirect to the employer, where permitted."),
    }


def page_of(title: str, item: Any) -> Any:
    return shape(title, next=text("The address of the next page.", null=True), results=item(many=True))


Employer = shape("Employer", slug=text(), name=text())
Location = shape(
    "Location", text=text(), city=text(null=True), region=text(null=True), country=text("ISO alpha-2.", null=True)
)
Pay = shape(
    "Pay",
    **{end: fields.FloatField(allow_null=True) for end in ("min", "max")},
    currency=text(null=True),
    period=choice(PERIODS, null=True),
)
Job = shape("Job", **job_fields())
JobInFull = shape("JobInFull", **job_fields(), description_html=text("Sanitised, and without links.", null=True))
ClosedJob = shape("ClosedJob", detail=text(), **job_fields())
Merged = shape("Merged", merged_into=text())
Problem = shape("Problem", detail=text())
Change = shape(
    "Change",
    kind=choice(changes.KINDS),
    id=text("The job's."),
    at=fields.DateTimeField(),
    backfill=fields.BooleanField(help_text="Opened by its source's first scan, so it is not news."),
    merged_into=text(null=True),
    job=Job(allow_null=True, help_text="Its listing entry now, or null if it has none."),
)
Changes = shape("Changes", cursor=text(), has_more=fields.BooleanField(), results=Change(many=True))
Company = shape(
    "Company",
    slug=text(),
    name=text(),
    **{name: fields.IntegerField() for name in ("jobs", "internships", "new_grad_jobs")},
    url=fields.URLField(),
)
FacetValue = shape("FacetValue", value=text("As its filter takes it."), label=text(), count=fields.IntegerField())
ByFilter = shape("ByFilter", **{name: FacetValue(many=True) for name in facets.NAMES})
Facets = shape("Facets", total=fields.IntegerField(), facets=ByFilter())
JobPage, CompanyPage = page_of("JobPage", Job), page_of("CompanyPage", Company)

INVALID = OpenApiResponse(
    {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
    "What is wrong, by parameter.",
)
TYPES = {
    Days: {"type": "integer"},
    filters.NumberFilter: {"type": "number"},
    filters.DateFilter: {"type": "string", "format": "date"},
    filters.DateTimeFilter: {"type": "string", "format": "date-time"},
}
BOUNDS = {"min_value": "minimum", "max_value": "maximum", "max_length": "maxLength"}


def parameter(name: str, one: Any) -> OpenApiParameter:
    if isinstance(one, AnyOf):
        items = {"type": "string"} | ({"enum": one.choices} if one.choices else {})
        array = {"type": "array", "items": items, "maxItems": values.MOST_VALUES}
        return OpenApiParameter(name, array, description=one.label, style="form", explode=False)
    bounds = {word: one.extra[option] for option, word in BOUNDS.items() if option in one.extra}
    choices = [value for value, _ in one.extra.get("choices", ())]
    return OpenApiParameter(
        name, TYPES.get(type(one), {"type": "string"}) | bounds, description=one.label, enum=choices
    )


FILTERS = [parameter(name, one) for name, one in Search.base_filters.items()]
PAGE_SIZE = OpenApiParameter(
    "page_size", {"type": "integer", "minimum": 1, "maximum": values.LARGEST_SIZE}, default=values.DEFAULT_SIZE
)
CURSOR = OpenApiParameter("cursor", description="As it stands in `next`.")
FEED_CURSOR = OpenApiParameter(
    "cursor", description="From the last answer. None starts at the beginning, `latest` now."
)
NAME = OpenApiParameter("q", description="A part of the name.")


def operation(name: str, parameters: list[OpenApiParameter], responses: dict[int, Any]) -> Callable[[Any], Any]:
    shared = {
        304: OpenApiResponse(description="Unchanged since the ETag in If-None-Match."),
        400: INVALID,
        414: OpenApiResponse(description="The address is longer than the web server takes."),
        429: OpenApiResponse(Problem, "Over the rate limit. Retry-After gives the seconds to wait."),
    }
    return extend_schema(name, parameters, responses=dict(sorted((shared | responses).items())))
