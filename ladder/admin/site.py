from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.admin import AdminSite
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils import timezone
from django_rq.urls import urlpatterns
from redis import RedisError

from ladder.accounts import OPERATE, VIEW
from ladder.admin import dashboard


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
                return view(request, *args, **kwargs)
            except PermissionDenied:
                page = {**self.each_context(request), "title": "Not allowed"}
                return TemplateResponse(request, "admin/forbidden.html", page, status=403)

        return super().admin_view(explained, cacheable)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    @property
    def rq_urls(self) -> tuple[list[Any], str]:
        """django-rq's own pages ask only for staff, which would let any viewer empty a queue."""
        for_staff = [URLPattern(one.pattern, self.for_operators(one.callback), name=one.name) for one in urlpatterns]
        return for_staff, "django_rq"

    def for_operators(self, view: Callable[..., HttpResponse]) -> Any:
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.has_perm(OPERATE):
                raise PermissionDenied
            try:
                return view(request, **arguments)
            except RedisError:
                messages.warning(
                    request, "Redis is not running, so there are no workers to show. `ladder up` starts both."
                )
                return redirect("admin:index")

        return self.admin_view(guarded)
