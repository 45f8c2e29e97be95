from functools import wraps
from typing import Any

from django.contrib.admin import AdminSite
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django_rq.urls import urlpatterns

from jobs.publishing import publishing
from ladder.accounts import VIEW
from ladder.admin import dashboard
from ladder.admin.workers import for_operators, switch


class LadderSite(AdminSite):
    site_header = site_title = "Ladder"
    enable_nav_sidebar = False

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        figures = dashboard.figures(timezone.now()) if request.user.has_perm(VIEW) else {}
        return TemplateResponse(request, "admin/desk.html", {**self.each_context(request), "title": "Desk", **figures})

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                with publishing():
                    return view(request, *args, **kwargs)
            except PermissionDenied:
                page = {**self.each_context(request), "title": "Not allowed"}
                return TemplateResponse(request, "admin/forbidden.html", page, status=403)

        return super().admin_view(explained, cacheable)

    def get_urls(self) -> list[Any]:
        return [path("workers/", self.admin_view(for_operators(switch)), name="switch_workers"), *super().get_urls()]

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    @property
    def rq_urls(self) -> tuple[list[Any], str]:
        guarded = [
            URLPattern(page.pattern, self.admin_view(for_operators(page.callback)), name=page.name)
            for page in urlpatterns
        ]
        return guarded, "django_rq"
