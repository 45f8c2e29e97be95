"""The JSON API."""

from django.utils import timezone
from rest_framework import status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import publication, serializers
from api.filters import narrow
from api.paging import paginate


class JobList(APIView):
    """Active jobs of every level, newest first."""

    def get(self, request: Request) -> Response:
        page = paginate(narrow(publication.listing(timezone.now()), request.query_params), request.query_params)
        origin = serializers.origin_of(request)
        return Response(
            {
                "next": page.next_query and f"{origin}{request.path}?{page.next_query}",
                "results": [serializers.job(entry, origin) for entry in page.entries],
            }
        )


class JobDetail(APIView):
    """One job, with its description."""

    def get(self, request: Request, job_id: str) -> Response:
        entry = publication.find(job_id, timezone.now())
        origin = serializers.origin_of(request)
        if entry is None:
            if survivor := publication.survivor_of(job_id, timezone.now()):
                # A split can bring this id back, so the redirect must not be remembered.
                headers = {"Location": f"{origin}/api/v1/jobs/{survivor}/", "Cache-Control": "no-store"}
                return Response({"merged_into": survivor}, status.HTTP_301_MOVED_PERMANENTLY, headers=headers)
            raise NotFound("There is no such job.")
        if entry["status"] != publication.ACTIVE:
            return Response({"detail": "This job has closed.", **serializers.job(entry, origin)}, status.HTTP_410_GONE)
        return Response(serializers.job_in_full(entry, origin))
