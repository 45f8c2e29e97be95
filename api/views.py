"""The JSON API."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator
from rest_framework import status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import changes, companies, guard, schema, serializers, values
from api.search import publication
from api.search.facets import facets_of
from api.search.filters import PAGING, Search
from api.search.paging import paginate
from api.serializers import origin_of


def page(request: Request, next_query: str | None, results: list[dict[str, Any]]) -> Response:
    return Response({"next": next_query and f"{origin_of(request)}{request.path}?{next_query}", "results": results})


class Endpoint(APIView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response: Any = super().dispatch(request, *args, **kwargs)
        # A finished response: Django's decorators would leave DRF's own until it is too late for a 304.
        return HttpResponse(response.render().content, status=response.status_code, headers=response.headers)


class JobList(Endpoint):
    """Active jobs of every level, newest first. Commas in a filter mean "any of"."""

    @schema.operation("listJobs", [*schema.FILTERS, schema.PAGE_SIZE, schema.CURSOR], {200: schema.JobPage})
    def get(self, request: Request) -> Response:
        found = paginate(Search(request.query_params), values.page_size(request.query_params))
        origin = origin_of(request)
        return page(request, found.next_query, [serializers.job(entry, origin) for entry in found.entries])


class JobDetail(Endpoint):
    """One job, with its description. 410 once it has closed, and 301 once it has merged into another."""

    @schema.operation(
        "getJob", [], {200: schema.JobInFull, 301: schema.Merged, 404: schema.Problem, 410: schema.ClosedJob}
    )
    def get(self, request: Request, id: str) -> Response:
        entry, origin = publication.find(id, timezone.now()), origin_of(request)
        if entry is None:
            if survivor := publication.survivor_of(id, timezone.now()):
                headers = {"Location": f"{origin}/api/v1/jobs/{survivor}/", **guard.FORGETTABLE}
                return Response({"merged_into": survivor}, status.HTTP_301_MOVED_PERMANENTLY, headers=headers)
            raise NotFound("There is no such job.")
        if entry["status"] != publication.ACTIVE:
            return Response({"detail": "This job has closed.", **serializers.job(entry, origin)}, status.HTTP_410_GONE)
        return Response(serializers.job_in_full(entry, origin))


class ChangeList(Endpoint):
    """What has changed, oldest first. Store each `job`, or drop the `id` if that is null. Cursors never expire."""

    @schema.operation("listChanges", [schema.FEED_CURSOR, schema.PAGE_SIZE], {200: schema.Changes})
    def get(self, request: Request) -> Response:
        query, origin = request.query_params, origin_of(request)
        values.only(query, PAGING)
        stretch = changes.read(query.get("cursor", ""), values.page_size(query), timezone.now())
        results = [serializers.change(change, origin) for change in stretch.changes]
        return Response({"cursor": str(stretch.cursor), "has_more": stretch.has_more, "results": results})


class CompanyList(Endpoint):
    """Employers that have an open job, with their counts, by slug."""

    @schema.operation("listCompanies", [schema.NAME, schema.PAGE_SIZE, schema.CURSOR], {200: schema.CompanyPage})
    def get(self, request: Request) -> Response:
        query, origin = request.query_params, origin_of(request)
        values.only(query, ("q", *PAGING))
        found, next_query = companies.hiring(query, values.page_size(query), timezone.now())
        return page(request, next_query, [serializers.company(company, origin) for company in found])


class CompanyDetail(Endpoint):
    """One employer, by its present or a former slug."""

    @schema.operation("getCompany", [], {200: schema.Company, 404: schema.Problem})
    def get(self, request: Request, slug: str) -> Response:
        if not (company := companies.find(slug, timezone.now())):
            raise NotFound("There is no such company.")
        return Response(serializers.company(company, origin_of(request)))


class FacetList(Endpoint):
    """How many jobs match a search, and the commonest values of each filter. A filter's counts leave it out."""

    @schema.operation("getFacets", schema.FILTERS, {200: schema.Facets})
    def get(self, request: Request) -> Response:
        return Response(facets_of(Search(request.query_params)))


@cache
def document() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


def docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "site/docs.html")
    response["Content-Security-Policy"] = f"{guard.POLICY}; style-src 'self' 'unsafe-inline'"  # Swagger UI's need.
    return response


def nowhere(request: HttpRequest) -> HttpResponse:
    return guard.refusal(request, 404, "There is nothing here. /api/v1/docs/ lists what there is.")
