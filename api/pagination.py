"""DRF's pagination classes for the three lists. Each pages by a key, never by an offset."""

from typing import Any

from django.utils import timezone
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response

from api import addresses, changes, companies
from api.search import paging, parameters


class KeysetPagination(BasePagination):
    # What the OpenAPI document calls a page, and says of the cursor.
    page_name: str
    cursor_description = "As it stands in `next`."

    next_page: str | None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next_page, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return object_of(next=address_of("next"), results=schema)

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        size = {"type": "integer", "minimum": 1, "maximum": parameters.LARGEST_SIZE, "default": parameters.DEFAULT_SIZE}
        return [
            {"in": "query", "name": "page_size", "schema": size},
            {"in": "query", "name": "cursor", "schema": {"type": "string"}, "description": self.cursor_description},
        ]


class JobPagination(KeysetPagination):
    page_name = "JobPage"
    cursor_description = "As it stands in `next` or `previous`."

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = request.query_params
        page = paging.paginate(queryset, view.search, parameters.page_size(query), query.get("cursor"), may_stop=True)
        self.about_page = {
            "next": addresses.next_page(request, query, page.next_cursor),
            "previous": addresses.next_page(request, query, page.previous_cursor),
            "cut_short": page.is_cut_short,
            "partly_ranked": page.is_partly_ranked,
        }
        return page.jobs

    def get_paginated_response(self, data: Any) -> Response:
        return Response({**self.about_page, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return object_of(
            next=address_of("next"),
            previous=address_of("previous"),
            cut_short=flag("The search stopped before the page was full. It goes on at the following page."),
            partly_ranked=flag("So many jobs match that relevance ranks only the newest. The others follow them."),
            results=schema,
        )


class CompanyPagination(KeysetPagination):
    page_name = "CompanyPage"

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = request.query_params
        size = parameters.page_size(query)
        cursor = parameters.text_of(query, "cursor")
        page = companies.paginate(queryset, size, cursor, timezone.now())
        self.next_page = addresses.next_page(request, query, page.next_cursor)
        return page.companies


class ChangePagination(KeysetPagination):
    """The feed has no last page, so it always gives a cursor to come back with."""

    page_name = "Changes"
    cursor_description = "From the last answer. None starts at the beginning, `latest` now."

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = request.query_params
        self.page = changes.read_page(queryset, view.search, query.get("cursor", ""), parameters.page_size(query))
        return self.page.entries

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"cursor": str(self.page.cursor), "has_more": self.page.has_more, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return object_of(cursor={"type": "string"}, has_more={"type": "boolean"}, results=schema)


def address_of(page: str) -> dict[str, Any]:
    return {"type": ["string", "null"], "description": f"The address of the {page} page."}


def flag(description: str) -> dict[str, Any]:
    return {"type": "boolean", "description": description}


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": sorted(properties)}
