"""The page on which an operator names the site, and sets its looks and its scope."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from api import site_values
from api.addresses import origin_of
from api.scope import EXAMPLE, read_scope
from api.site_settings import change_site, site_settings
from jobs import rescoping
from jobs.scope import stored_scope
from ladder.actions import on_scope
from ladder.admin.base import ReadOnlyAdmin, list_of, posted
from sources.errors import Refusal

# The operator waits no longer than this for a wider scope's jobs. The scheduler publishes the rest.
PUBLISHING_SECONDS = 5


def line(**options: Any) -> forms.CharField:
    return forms.CharField(required=False, show_hidden_initial=True, **options)


class SiteForm(forms.Form):
    """It stores only the fields that were edited, so that an old page cannot undo a colleague's change."""

    name = line(help_text="On every page, in the feeds and in messages.")
    tagline = line(help_text="One sentence, under the heading of the home page.")
    contact = line(help_text="An e-mail address or a web address, with other words if you like.")
    about = line(
        widget=forms.Textarea({"rows": 6}),
        help_text="The about page. Markdown gives it headings, lists and [links](https://example.edu).",
    )
    colour = line(
        help_text="Such as #1d4ed8 or navy. Where it would be hard to read, a darker or lighter shade is used."
    )
    logo_file = forms.FileField(
        label="New logo", required=False, help_text="PNG, JPEG, GIF, WebP, AVIF or SVG, to 1 MB."
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    embed_origins = line(
        label="Sites that may embed the list",
        help_text="Such as https://careers.example.edu, with commas between them. No other site can frame any page.",
    )

    def clean(self) -> dict[str, Any]:
        self.columns: site_values.Columns = {}
        for name in self.changed_data:
            if name in self.cleaned_data:
                try:
                    self.columns |= self.read(name, self.cleaned_data[name])
                except Refusal as refusal:
                    self.add_error(name, str(refusal))
        return self.cleaned_data

    def read(self, name: str, value: Any) -> site_values.Columns:
        if name == "logo_file":
            return site_values.read_logo_file(value.read(site_values.LARGEST_LOGO + 1))
        if name == "remove_logo":
            return {} if "logo_file" in self.changed_data else site_values.read_logo_address("")
        return site_values.READERS[name](value)


class SiteSettingsAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("", self.admin_site.admin_view(self.settings_page), name="api_sitesettings_changelist"),
            path("scope/", self.admin_site.admin_view(self.scope_page), name="scope"),
        ]

    def settings_page(self, request: HttpRequest) -> HttpResponse:
        may_change = self.has_operate_permission(request)
        if not self.has_view_permission(request) or (request.method == "POST" and not may_change):
            raise PermissionDenied
        site = site_settings()
        stored = {name: getattr(site, name) for name in site_values.READERS}
        initial = stored | {"embed_origins": ", ".join(site.embed_origins)}
        form = SiteForm(request.POST or None, request.FILES or None, initial=initial, label_suffix="")
        if form.is_valid():
            self.save(request, form)
            return redirect(list_of(self.model))
        if not site.logo:
            del form.fields["remove_logo"]
        context = {
            "form": form,
            "may_change": may_change,
            "scope": stored_scope().query,
            "example": EXAMPLE,
            "still_to_try": on_scope.still_to_try(),
            "embed_address": f"{origin_of(request)}{reverse('embed')}",
        }
        return self.page(request, "admin/own_site.html", "Site", **context)

    def save(self, request: HttpRequest, form: SiteForm) -> None:
        if not form.columns:
            messages.info(request, "Nothing was changed.")
            return
        change_site(form.columns)
        changed = [name.replace("_", " ") for name in site_values.READERS if name in form.columns]
        messages.success(request, f"Saved: {', '.join(changed)}.")

    def scope_page(self, request: HttpRequest) -> HttpResponse:
        """It shows what a scope would do, and sets it once the operator has confirmed that."""
        if not self.has_operate_permission(request):
            raise PermissionDenied
        if request.method != "POST":
            return redirect(list_of(self.model))
        typed = posted(request, "scope")
        try:
            scope = read_scope(typed)
        except Refusal as refusal:
            return self.page(request, "admin/scope.html", "Scope", scope=typed, example=EXAMPLE, problem=refusal)
        if "confirmed" in request.POST:
            outcome = on_scope.change_scope(scope, seconds=PUBLISHING_SECONDS)
            messages.success(
                request, f"The scope is now {scope.query or 'everything'}. {on_scope.outcome_in_words(outcome)}"
            )
            return redirect(list_of(self.model))
        effects = [
            f"The scope is {stored_scope().query or 'everything'}, and will be {scope.query or 'everything'}.",
            on_scope.forecast_in_words(rescoping.forecast(scope)),
        ]
        repeated = [("scope", [scope.query])]
        return self.page(request, "admin/confirm.html", "Change the scope?", effects=effects, repeated=repeated)
