"""The JSON API. Its filters are in `api.search.filters`, and its fields in `api.serializers`."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.generators import SchemaGenerator
from rest_framework import generics, status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from api import changes, companies, guard, pagination, serializers
from api.addresses import origin_of
from api.schema import TYPED_PLACE, Schema, operation
from api.search import parameters, places, publication
from api.search.advice import Advice, advice_for
from api.search.facets import Facets, count_facets
from api.search.filters import JobFilterSet
from api.search.strict import StrictFilterBackend
from api.site_settings import site_settings


class Endpoint(generics.GenericAPIView[Any]):
    schema = Schema()

    def get_serializer_context(self) -> dict[str, Any]:
        # The OpenAPI document is made without a request.
        return {"origin": origin_of(self.request) if self.request else ""}

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response: Any = super().dispatch(request, *args, **kwargs)
        # A finished response: Django's decorators would leave DRF's own until it is too late for a 304.
        return HttpResponse(response.render().content, status=response.status_code, headers=response.headers)


class FilteredEndpoint(Endpoint):
    """A parameter that is neither a filter nor for paging is an error, so a misspelt filter never passes unnoticed."""

    filterset_class: Any = None

    def filter_queryset(self, queryset: Any) -> Any:
        filter_names = self.filterset_class.base_filters if self.filterset_class else ()
        parameters.refuse_unknown(self.request.query_params, (*filter_names, *parameters.PAGING))
        return super().filter_queryset(queryset)


class SearchEndpoint(FilteredEndpoint):
    filter_backends = [StrictFilterBackend]
    filterset_class = JobFilterSet
    search: JobFilterSet

    def get_queryset(self) -> publication.Documents:
        return publication.listing(timezone.now())

    def checked_search(self) -> JobFilterSet:
        self.filter_queryset(self.get_queryset())  # This checks the search, and leaves it on the view.
        return self.search


@operation("listJobs", {200: serializers.ListedJobSerializer(many=True)})
class JobList(SearchEndpoint, generics.ListAPIView[Any]):
    """Active jobs of every level, newest first. Commas in a filter mean "any of"."""

    serializer_class = serializers.ListedJobSerializer
    pagination_class = pagination.JobPagination


@operation(
    "getJob",
    {
        200: serializers.JobInFullSerializer,
        301: serializers.MergedSerializer,
        404: serializers.ProblemSerializer,
        410: serializers.ClosedJobSerializer,
    },
)
class JobDetail(Endpoint):
    """One job, with its description. 410 once it has closed, and 301 once it has merged into another."""

    serializer_class = serializers.JobInFullSerializer

    def get(self, request: Request, id: str) -> Response:
        job = publication.find(id, timezone.now())
        if job is None:
            return self.redirect_if_merged(id)
        if not job.is_open:
            closed = serializers.ClosedJobSerializer(job, context=self.get_serializer_context())
            return Response(closed.data, status.HTTP_410_GONE)
        return Response(self.get_serializer(job).data)

    def redirect_if_merged(self, job_id: str) -> Response:
        survivor = publication.survivor_of(job_id, timezone.now())
        if survivor is None:
            raise NotFound("There is no such job.")
        merged = serializers.MergedSerializer({"merged_into": survivor})
        headers = {"Location": f"{origin_of(self.request)}/api/v1/jobs/{survivor}/", **guard.FORGETTABLE}
        return Response(merged.data, status.HTTP_301_MOVED_PERMANENTLY, headers=headers)


@operation("listChanges", {200: serializers.ChangeSerializer(many=True)})
class ChangeList(SearchEndpoint, generics.ListAPIView[Any]):
    """What has changed, oldest first. Store each `job`, or drop the `id` if that is null. Cursors never expire."""

    serializer_class = serializers.ChangeSerializer
    pagination_class = pagination.ChangePagination

    def filter_queryset(self, queryset: Any) -> Any:
        super().filter_queryset(queryset)  # This checks the search, and leaves it on the view.
        changes.check_filters(self.search, self.request.query_params)
        return changes.feed()


@operation("listCompanies", {200: serializers.CompanySerializer(many=True)})
class CompanyList(FilteredEndpoint, generics.ListAPIView[Any]):
    """Employers that have an open job, with their counts, by slug."""

    serializer_class = serializers.CompanySerializer
    pagination_class = pagination.CompanyPagination
    filter_backends = [DjangoFilterBackend]
    filterset_class = companies.CompanyFilterSet

    def get_queryset(self) -> Any:
        return companies.with_open_jobs(timezone.now())


@operation("getCompany", {200: serializers.CompanySerializer, 404: serializers.ProblemSerializer})
class CompanyDetail(Endpoint, generics.RetrieveAPIView[Any]):
    """One employer, by its present or a former slug."""

    serializer_class = serializers.CompanySerializer

    def get_object(self) -> companies.PublishedCompany:
        company = companies.find(self.kwargs["slug"], timezone.now())
        if company is None:
            raise NotFound("There is no such company.")
        return company


@operation("getFacets", {200: serializers.FacetsSerializer}, filters=True)
class FacetList(SearchEndpoint, generics.RetrieveAPIView[Any]):
    """How many jobs match a search, and the commonest values of each filter. A filter's counts leave it out."""

    serializer_class = serializers.FacetsSerializer

    def get_object(self) -> Facets:
        return count_facets(self.checked_search())


@operation("getAdvice", {200: serializers.AdviceSerializer}, filters=True)
class AdviceDetail(SearchEndpoint, generics.RetrieveAPIView[Any]):
    """What would find more than this search does: another spelling, or leaving out a filter."""

    serializer_class = serializers.AdviceSerializer

    def get_object(self) -> Advice:
        return advice_for(self.checked_search())


@operation("listPlaces", {200: serializers.PlacesSerializer}, parameters=[TYPED_PLACE])
class PlaceList(Endpoint, generics.RetrieveAPIView[Any]):
    """The places that some typed text can mean or begin, likeliest first, whether or not they have jobs."""

    serializer_class = serializers.PlacesSerializer

    def get_object(self) -> dict[str, Any]:
        parameters.refuse_unknown(self.request.query_params, ["q"])
        return {"results": places.look_up(parameters.text_of(self.request.query_params, "q"))}


@cache
def openapi_document() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


def openapi(request: HttpRequest) -> HttpResponse:
    document = openapi_document()
    return JsonResponse(document | {"info": document["info"] | {"title": site_settings().name}})


def docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "site/docs.html")
    response["Content-Security-Policy"] = f"{guard.POLICY}; style-src 'self' 'unsafe-inline'"  # Swagger UI's need.
    return response


def not_found(request: HttpRequest) -> HttpResponse:
    return guard.refusal(request, 404, "There is nothing here. /api/v1/docs/ lists what there is.")
