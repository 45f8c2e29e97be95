"""What the admin's pages share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import model_ngettext
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from ladder.accounts import OPERATE, REVIEW, VIEW
from ladder.impact.measuring import measure, preview
from ladder.impact.wording import Report, Tone, in_words
from sources.digests import digest
from sources.errors import Refusal
from sources.models import Source
from sources.text import markup

# A bulk action decides its tasks or jobs one by one while the reviewer waits, so it takes no more than this.
MOST_AT_ONCE = 200
RECORDS_NAMED = 10  # On the page that asks for confirmation.
LEVELS = {Tone.SUCCESS: messages.SUCCESS, Tone.WARNING: messages.WARNING, Tone.NOTHING_CHANGED: messages.INFO}


class BoundedPaginator(Paginator[Any]):
    """Counts no further than anyone pages, so that a list of millions opens as fast as a short one."""

    LIMIT = 5000

    @cached_property
    def count(self) -> int:
        return int(self.object_list.order_by().values("pk")[: self.LIMIT].count())  # type: ignore[attr-defined]


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """A list and a page for each record, with no form to edit it. Permissions follow the user's role."""

    title = ""
    introduction = ""
    record_template: str | None = None
    list_per_page = 50
    list_max_show_all = 500
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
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
        shown = {"title": title, "introduction": self.introduction, **self.list_context(request)}
        return super().changelist_view(request, shown)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        if not changelist.query and not changelist.get_filters_params():
            # Having no full count, Django would offer "Show all" above a list that nothing narrows.
            changelist.full_result_count = changelist.result_count
        return changelist

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        """A record's own page. It has no form, so Django's view would do nothing for it."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        record = self.get_object(request, object_id)
        if record is None:
            messages.warning(request, f"There is no such {self.opts.verbose_name}.")
            return redirect(list_of(self.model))
        template = self.template_for(record)
        if template is None:
            return redirect(list_of(self.model))
        return self.page(request, template, str(record), original=record, **self.page_context(request, record))

    def template_for(self, record: Any) -> str | None:
        """The template of a record's page, or None if the list shows everything and there is no such page."""
        return self.record_template

    def page_context(self, request: HttpRequest, record: Any) -> dict[str, Any]:
        return {}

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        shared = {**self.admin_site.each_context(request), "title": title, "back": list_of(self.model)}
        return TemplateResponse(request, template, shared | context)

    def decision_route(
        self, converter: str, name: str, view: Callable[..., HttpResponse], step: str = "decide"
    ) -> URLPattern:
        """The route to which the forms on a record's page post a decision. `converter` reads the record's id."""

        def decide(request: HttpRequest, pk: object) -> HttpResponse:
            if not self.has_review_permission(request):
                raise PermissionDenied
            record = get_object_or_404(self.model, pk=pk)
            if request.method == "POST":
                return view(request, record)
            # The login page leads here after a post from a session that had run out.
            messages.warning(request, "Nothing was changed. If you had to log in again, give your answer once more.")
            return back_to(record)

        return path(f"<{converter}:pk>/{step}/", self.admin_site.admin_view(decide), name=name)

    def origin(self, request: HttpRequest) -> str:
        """Where a bulk action was chosen. A record's own page posts to the list, narrowed to its id."""
        return page_of(self.model(pk=request.GET["id"])) if "id" in request.GET else request.get_full_path()

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        response = super().response_action(request, queryset)
        return redirect(self.origin(request)) if isinstance(response, HttpResponseRedirect) else response

    def confirmation(self, request: HttpRequest, title: str, **context: Any) -> TemplateResponse:
        """Ask before a bulk action. Confirming posts the same selection again, with `confirmed`."""
        repeated = [(name, request.POST.getlist(name)) for name in ("action", "select_across", ACTION_CHECKBOX_NAME)]
        return self.page(request, "admin/confirm.html", title, repeated=repeated, back=self.origin(request), **context)

    def ask_first(
        self,
        request: HttpRequest,
        records: QuerySet[Any],
        verb: str,
        effects: list[str],
        form: Form | None = None,
        change: Callable[[], object] | None = None,
    ) -> TemplateResponse | None:
        """The page that asks the user to confirm an action on these records, or None once they have confirmed.

        The page adds to `effects` what a preview of `change` does.
        """
        ids = sorted(records.values_list("pk", flat=True))
        shown = str(digest(ids))
        if "confirmed" in request.POST:
            # "Select all" is a search that Django runs again, and it may now find records that nobody was asked about.
            if request.POST.get("select_across") == "1" and request.POST.get("shown") != shown:
                messages.warning(request, "The list has changed since you were asked, so nothing was done yet.")
            elif form is None or form.is_valid():
                return None
        return self.confirmation(
            request,
            f"{verb} {len(ids)} {model_ngettext(self.opts, len(ids))}?",
            effects=[*effects, foretell(change)] if change else effects,
            form=form,
            named=records[:RECORDS_NAMED],
            unnamed=max(0, len(ids) - RECORDS_NAMED),
            shown=shown,
        )


def foretell(change: Callable[[], object]) -> str:
    """What a change will do, or why it will be refused. Nothing is changed."""
    try:
        _, impact = preview(change)
    except Refusal as refusal:
        return f"This cannot be done now. {refusal}"
    return in_words(impact, future=True)


def attempt(request: HttpRequest, change: Callable[[], str | Report], *, about_a_job: bool = False) -> bool:
    """Make a change and say what it did, or why it was refused. Plain words from `change` count as a success.

    A change to a job is expected to show in public, so its message also says when it does not.
    """
    try:
        said, impact = measure(change)
    except Refusal as refusal:
        messages.warning(request, str(refusal))
        return False
    report = Report(said) if isinstance(said, str) else said
    words = format_html("{} {}", report.words, in_words(impact)) if impact or about_a_job else report.words
    tell(request, Report(words, report.tone))
    return True


def tell(request: HttpRequest, report: Report) -> None:
    messages.add_message(request, LEVELS[report.tone], report.words)


def posted(request: HttpRequest, name: str) -> str:
    return markup(request.POST.get(name))


def page_of(record: Model) -> str:
    """The address of a record's page. A proxy model has only a list, so its records use the real model's pages."""
    names = (record._meta.concrete_model or record)._meta
    return reverse(f"admin:{names.app_label}_{names.model_name}_change", args=[record.pk])


def back_to(record: Model) -> HttpResponse:
    return redirect(page_of(record))


def list_of(model: type[Model], **filters: object) -> str:
    url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{url}?{urlencode(filters)}" if filters else url


def link(url: str, label: object) -> str:
    return format_html('<a href="{}">{}</a>', url, label)


def source_link(source: Source) -> str:
    """With the label of a permission that it lacks. A list prefetches its `decisions`."""
    restriction = render_to_string("admin/parts/restriction.html", {"source": source})
    return format_html("{} {}", link(page_of(source), source), restriction)


def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', state, state.replace("_", " "))


def choice_filter(name: str, choices: dict[str, tuple[str, Callable[[Any], Any]]], default: str = "") -> Any:
    """Build a list filter. `choices` maps each value to its label and to a function that narrows the queryset."""

    class ChoiceFilter(admin.SimpleListFilter):
        title = "state" if name == "show" else name
        parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, label) for value, (label, _) in choices.items() if value != default]

        def choices(self, changelist: Any) -> Any:
            unfiltered, *others = super().choices(changelist)
            if default:  # Django would call the first choice "All".
                unfiltered["display"], _ = choices[default]
            return [unfiltered, *others]

        def queryset(self, request: HttpRequest, queryset: Any) -> Any:
            chosen = self.value() or default
            if not chosen:
                return queryset
            if chosen not in choices:  # Otherwise a mistyped address would show, and select, everything.
                raise IncorrectLookupParameters
            _, narrow = choices[chosen]
            return narrow(queryset)

    return ChoiceFilter


def field_filter(field: str, labels: dict[str, str]) -> Any:
    """A list filter on one field. Django's own filter would read the whole table to find the field's values."""

    def having(value: str) -> Callable[[Any], Any]:
        return lambda rows: rows.filter(**{field: value})

    return choice_filter(field, {value: (label, having(value)) for value, label in labels.items()})


def vendors_in_use(vendor_filter: Any) -> Any:
    """The same filter, without the many vendors of which there is no source."""

    class VendorFilter(vendor_filter):  # type: ignore[misc]
        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            used = {self.value(), *Source.objects.order_by().values_list("vendor", flat=True).distinct()}
            return [(vendor, label) for vendor, label in super().lookups(request, model_admin) if vendor in used]

    return VendorFilter
