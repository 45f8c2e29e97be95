"""The operator's alerts, their deliveries, and the mail server for students."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html

from api.addresses import origin_of
from ladder.admin.base import ReadOnlyAdmin, back_to, choice_filter, link, list_of, page_of, posted
from ladder.alerts import mail, operators, searches, students, targets
from ladder.alerts.models import Delivery, Subscription
from sources.errors import Refusal
from sources.plurals import counted

DELIVERIES_SHOWN = 8
# The badges whose colours the states borrow.
TONES = {"active": "active", "failing": "partial", "held": "partial", "paused": "error"}


class SecretInput(forms.TextInput):
    """What was typed is never sent back in a page."""

    def __init__(self) -> None:
        super().__init__({"autocomplete": "off", "spellcheck": "false"})

    def format_value(self, value: object) -> None:
        return None


class AlertForm(forms.Form):
    name = forms.CharField(max_length=operators.LONGEST_NAME, help_text="Each message shows it.")
    search = forms.CharField(
        required=False,
        help_text="Filters such as level=internship&country=CA, or the address of a search. Empty means every job.",
    )
    target = forms.CharField(
        widget=SecretInput,
        help_text="A webhook that Discord or Slack gave you, an Apprise address such as tgram://TOKEN/CHAT, or the"
        " https:// address of your own program. It is never shown again, so fill it in after any preview.",
    )


class ServerForm(forms.Form):
    server = forms.CharField(widget=SecretInput, help_text=f"Such as {mail.EXAMPLE}. Begin with smtps:// for port 465.")
    sender = forms.CharField(label="Send from", help_text="An address that the server lets you use.")


def state_badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', TONES[state], state)


def preview_of(alert: Subscription) -> dict[str, Any]:
    try:
        shown = operators.sample(alert).text
    except Refusal as refusal:
        shown = str(refusal)
    return {"preview": shown, "matches": operators.count_matches(alert)}


class ForOperators(ReadOnlyAdmin):
    sortable_by = ()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_operate_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter by any column, with which a secret could be guessed a letter at a time."""
        return lookup in ("show", "subscription__id__exact")

    def require_operator(self, request: HttpRequest) -> None:
        if not self.has_operate_permission(request):
            raise PermissionDenied


class AlertAdmin(ForOperators):
    introduction = "Each alert announces the new jobs of one search to a chat service or a webhook."
    list_display = ["name", "search", "to", "state"]
    ordering = ["name"]
    record_template = "admin/alerts/alert.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_operate_permission(request)

    def get_queryset(self, request: HttpRequest) -> Any:
        return Subscription.objects.of_operators().order_by("name")

    @admin.display(description="Target")
    def to(self, alert: Subscription) -> str:
        return targets.masked(alert)

    def state(self, alert: Subscription) -> str:
        state, note = operators.state_of(alert)
        return format_html("{} {}", state_badge(state), note)

    def page_context(self, request: HttpRequest, record: Subscription) -> dict[str, Any]:
        described = operators.described(record)
        return {
            "alert": described,
            "badge": state_badge(described["state"]),
            "search_name": searches.in_words(record.search),
            "search_path": searches.site_path(record.search),
            "deliveries": record.deliveries.order_by("-pk")[:DELIVERIES_SHOWN],
            "log_url": list_of(Delivery, subscription__id__exact=record.pk),
            **preview_of(record),
        }

    def get_urls(self) -> list[URLPattern]:
        return [
            path("mail/", self.admin_site.admin_view(self.mail_view), name="alerts_mail"),
            self.decision_route("int", "decide_alert", self.decide),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        self.require_operator(request)
        name = posted(request, "name")
        search = posted(request, "search")
        is_preview = "preview" in request.POST
        given = request.POST if request.POST and not is_preview else None
        form = AlertForm(given, initial={"name": name, "search": search}, label_suffix="")
        shown = {}
        try:
            if is_preview:
                shown = preview_of(operators.for_preview(name, search, origin_of(request)))
            elif form.is_valid():
                return self.added(request, operators.add(name, search, posted(request, "target"), origin_of(request)))
        except Refusal as refusal:
            messages.warning(request, str(refusal))
        return self.page(request, "admin/alerts/add.html", "Add an alert", form=form, **shown)

    def added(self, request: HttpRequest, alert: Subscription) -> HttpResponse:
        """A secret is shown in the answer itself, because a message would pass through a cookie."""
        messages.success(request, f"Added the alert {alert}. Jobs that are published from now on are announced.")
        if not alert.secret:
            return back_to(alert)
        context = self.page_context(request, alert)
        return self.page(request, self.record_template, str(alert), original=alert, secret=alert.secret, **context)

    def decide(self, request: HttpRequest, alert: Subscription) -> HttpResponse:
        self.require_operator(request)
        if alert.is_by_mail:
            raise PermissionDenied
        try:
            match posted(request, "action"):
                case "test":
                    messages.success(request, operators.send_test(alert))
                case "resume":
                    messages.success(request, operators.resume(alert))
                case "remove" if "confirmed" in request.POST:
                    messages.success(request, operators.remove(alert))
                    return redirect(list_of(Subscription))
                case "remove":
                    return self.page(request, "admin/alerts/remove.html", f"Remove {alert}?", back=page_of(alert))
        except Refusal as refusal:
            messages.warning(request, str(refusal))
        return back_to(alert)

    def mail_view(self, request: HttpRequest) -> HttpResponse:
        self.require_operator(request)
        if request.method == "POST":
            try:
                messages.success(request, change_mail(request))
                return redirect("admin:alerts_mail")
            except Refusal as refusal:
                messages.warning(request, str(refusal))
        shown, lines = students.overview()
        form = ServerForm(initial={"sender": posted(request, "sender") or shown["from"]}, label_suffix="")
        context = {"form": form, "lines": lines, "is_on": bool(shown["server"])}
        return self.page(request, "admin/alerts/mail.html", "Students’ e-mail", **context)


def change_mail(request: HttpRequest) -> str:
    match posted(request, "action"):
        case "set":
            mail.set_server(posted(request, "server"), posted(request, "sender"))
            return "The mail server is saved. Send yourself a test message to check it."
        case "off":
            mail.switch_off()
            return "E-mail is switched off."
        case "test":
            mail.send_test(posted(request, "address"))
            return "The mail server took the test message."
        case "forget":
            return f"Deleted {counted(students.forget(posted(request, 'address')), 'subscription')}."
    raise Refusal("Nothing was changed. Choose what to do on this page.")


class DeliveryAdmin(ForOperators):
    introduction = "Every attempt to send a message, newest first."
    list_display = ["at", "alert", "to", "contents", "outcome"]
    list_display_links = None
    list_select_related = ["subscription"]
    ordering = ["-pk"]
    list_filter = [
        choice_filter(
            "show",
            {
                "failed": ("Failed", lambda rows: rows.exclude(error="")),
                "alerts": ("To alerts", lambda rows: rows.exclude(subscription__kind=Subscription.Kind.EMAIL)),
                "students": ("To students", lambda rows: rows.filter(subscription__kind=Subscription.Kind.EMAIL)),
            },
        )
    ]

    def alert(self, delivery: Delivery) -> str:
        subscription = delivery.subscription
        return str(subscription) if subscription.is_by_mail else link(page_of(subscription), subscription)

    @admin.display(description="Target")
    def to(self, delivery: Delivery) -> str:
        return targets.masked(delivery.subscription)
