"""The page that sets the vendors side by side."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from ladder.admin.base import ReadOnlyAdmin
from ladder.monitoring import vendors


def vendor_page(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    if not pages.has_view_permission(request):
        raise PermissionDenied
    return pages.page(
        request,
        "admin/vendors.html",
        "Vendors",
        vendors=vendors.vendor_health(timezone.now()),
        fields=vendors.FIELDS.values(),
        boards_sampled=vendors.BOARDS_SAMPLED,
        postings_sampled=vendors.POSTINGS_SAMPLED,
    )
