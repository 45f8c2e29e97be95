"""Staff logins, as an operator manages them."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from ladder import accounts
from ladder.admin.base import ReadOnlyAdmin, back_to, badge, page_of, posted
from sources.errors import Refusal

ROLE_CHOICES = {
    "viewer": "Viewer: reads everything",
    "reviewer": "Reviewer: also answers tasks, and corrects jobs",
    "operator": "Operator: also manages sources, policy, workers and people",
}


class PersonForm(forms.Form):
    name = forms.CharField(label="Name to log in with", help_text="Letters, digits and @ . + - _, without spaces.")
    role = forms.ChoiceField(choices=ROLE_CHOICES, initial="reviewer")


class PeopleAdmin(ReadOnlyAdmin):
    title = "People"
    list_display = ["username", "role", "state", "last_login"]
    search_fields = ["username"]
    sortable_by = ()
    show_full_result_count = True
    change_list_template = "admin/people.html"
    record_template = "admin/person.html"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_operate_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_operate_permission(request)

    def get_queryset(self, request: HttpRequest) -> Any:
        return accounts.everyone()

    def role(self, user: User) -> str:
        return (accounts.role_of(user) or "none").capitalize()

    def state(self, user: User) -> str:
        return badge("active" if user.is_active else "disabled")

    def page_context(self, request: HttpRequest, record: User) -> dict[str, Any]:
        return {"role": accounts.role_of(record), "roles": ROLE_CHOICES}

    def get_urls(self) -> list[URLPattern]:
        return [self.decision_route("int", "manage_person", self.manage), *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = PersonForm(request.POST or None, label_suffix="")
        if form.is_valid():
            given = form.cleaned_data
            password = accounts.new_password()
            try:
                user = accounts.add_user(given["name"], given["role"], password, cast(User, request.user))
                return self.show_password(request, f"Added {user} as {given['role']}", user, password)
            except Refusal as refusal:
                form.add_error("name", str(refusal))
        effects = ["Ladder makes up a password, and shows it to you once."]
        return self.page(request, "admin/confirm.html", "Add a colleague", form=form, effects=effects, button="Add")

    def manage(self, request: HttpRequest, user: User) -> HttpResponse:
        if not self.has_operate_permission(request):
            raise PermissionDenied
        try:
            return self.change(request, user)
        except Refusal as refusal:
            messages.warning(request, str(refusal))
            return back_to(user)

    def change(self, request: HttpRequest, user: User) -> HttpResponse:
        by = cast(User, request.user)
        match posted(request, "action"):
            case "role" if (role := posted(request, "role")) in accounts.ROLES:
                accounts.set_role(user.username, role, by)
                messages.success(request, f"{user} now has the role {role}.")
            case "disable":
                accounts.disable(user.username, by)
                messages.success(request, f"{user} is disabled, and is logged out everywhere.")
            case "reset" | "enable" as action:
                password = accounts.new_password()
                change = accounts.enable if action == "enable" else accounts.reset_password
                change(user.username, password, by)
                return self.show_password(request, f"{user} has a new password", user, password)
            case _:
                raise Refusal("Nothing was changed. Choose what to do on this page.")
        # Someone who has given up their own role may no longer see this page.
        return redirect("admin:index") if user == by else back_to(user)

    def show_password(self, request: HttpRequest, title: str, user: User, password: str) -> HttpResponse:
        """In the answer itself, because a message would pass through a cookie."""
        return self.page(request, "admin/password.html", title, person=user, password=password, back=page_of(user))
