"""What the admin's pages share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from jobs.projector import project
from ladder.accounts import OPERATE, REVIEW, VIEW
from sources.adapters.values import markup
from sources.errors import Refusal


class BoundedPaginator(Paginator[Any]):
    """Counts no further than anyone pages, so that a list of millions opens as fast as a short one."""

    LIMIT = 5000

    @cached_property
    def count(self) -> int:
        return int(self.object_list.order_by().values("pk")[: self.LIMIT].count())  # type: ignore[attr-defined]


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    title = ""
    introduction = ""
    list_per_page = 50
    list_max_show_all = 500
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_form_template = "admin/record.html"
    change_list_template = "admin/list.html"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(VIEW)

    def has_review_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(REVIEW)

    def has_operate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(OPERATE)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        title = self.title or str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, "introduction": self.introduction})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        record = context["original"]
        context |= {"title": str(record), "subtitle": None, **self.page_context(request, record)}
        template = context.get("template") or self.change_form_template
        return TemplateResponse(request, template, {"opts": self.opts, **context})

    def page_context(self, request: HttpRequest, record: Any) -> dict[str, Any]:
        """What a record's own template shows besides its fields."""
        return {}

    def post_route(self, route: str, name: str, permission: str, view: Callable[..., HttpResponse]) -> URLPattern:
        def permitted(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.has_perm(permission):
                raise PermissionDenied
            return view(request, **arguments)

        return path(route, self.admin_site.admin_view(require_POST(permitted)), name=name)

    def confirmation(self, request: HttpRequest, title: str, **context: Any) -> TemplateResponse:
        """Ask before a bulk action. Confirming posts the same selection again, with `confirmed`."""
        repeated = [(name, request.POST.getlist(name)) for name in ("action", "select_across", ACTION_CHECKBOX_NAME)]
        page = {**self.admin_site.each_context(request), "title": title, "opts": self.opts, "repeated": repeated}
        return TemplateResponse(request, "admin/confirm.html", page | context)


def attempt(request: HttpRequest, change: Callable[[], str]) -> bool:
    """Make a change and publish it, or say why it was refused."""
    try:
        outcome = change()
    except Refusal as refusal:
        messages.warning(request, str(refusal))
        return False
    project()
    messages.success(request, outcome)
    return True


def posted(request: HttpRequest, name: str) -> str:
    return markup(request.POST.get(name))


def page_of(record: Model) -> str:
    return reverse(f"admin:{record._meta.app_label}_{record._meta.model_name}_change", args=[record.pk])


def back_to(record: Model) -> HttpResponse:
    return redirect(page_of(record))


def list_of(model: type[Model], **filters: object) -> str:
    url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{url}?{urlencode(filters)}" if filters else url


def link(url: str, label: object) -> str:
    return format_html('<a href="{}">{}</a>', url, label)


def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', state, state.replace("_", " "))


def choice_filter(name: str, choices: dict[str, tuple[str, Callable[[Any], Any]]], default: str = "") -> Any:
    """A list filter from its values, each with a label and what it does to the list."""

    class ChoiceFilter(admin.SimpleListFilter):
        title, parameter_name = "state" if name == "show" else name, name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, label) for value, (label, _) in choices.items() if value != default]

        def choices(self, changelist: Any) -> Any:
            for index, choice in enumerate(super().choices(changelist)):
                yield {**choice, "display": choices[default][0]} if default and not index else choice

        def queryset(self, request: HttpRequest, queryset: Any) -> Any:
            chosen = choices.get(self.value() or default)
            return chosen[1](queryset) if chosen else queryset

    return ChoiceFilter
