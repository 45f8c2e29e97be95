"""What an operator can do to the selected sources."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from ladder.actions import on_sources
from ladder.admin.base import ReadOnlyAdmin, attempt
from scans import backstop
from scans.models import Occurrence
from sources import policy
from sources.errors import Refusal
from sources.models import Source


class ReasonForm(forms.Form):
    reason = forms.CharField(widget=forms.Textarea({"rows": 2}), help_text="The evidence, for the record.")


class TermForm(ReasonForm):
    days = forms.IntegerField(
        min_value=1, max_value=policy.LONGEST_TERM.days, initial=policy.TERM.days, label="Lasts (days)"
    )


class ApprovalForm(TermForm):
    publish = forms.BooleanField(required=False, initial=True, label="Publish its jobs")
    descriptions = forms.BooleanField(required=False, initial=True, label="Publish descriptions")
    apply = forms.BooleanField(required=False, initial=True, label="Hand applicants on")


def open_postings(sources: QuerySet[Source]) -> int:
    return Occurrence.objects.still_open().filter(source__in=sources.values("pk"), status="active").count()


def loss_after_pause(sources: QuerySet[Source]) -> str:
    dates = backstop.first_losses(sources)
    if not dates:
        return "No posting is open."
    return (
        f"Unless scanning is resumed, the {open_postings(sources)} open posting(s) start to leave the site on"
        f" {min(dates.values()):%Y-%m-%d}, by the age backstop. Staff are warned a week before."
    )


class SourceActions(ReadOnlyAdmin):
    search_fields = ["full_name", "company__name"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        named = queryset.alias(full_name=Concat("vendor", Value(":"), "token"))
        return super().get_search_results(request, named, search_term)

    @admin.action(description="Scan now", permissions=["review"])
    def scan(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        attempt(request, lambda: on_sources.scan_now(list(sources)))

    @admin.action(description="Pause scanning", permissions=["operate"])
    def pause(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        effect = loss_after_pause(sources)
        if question := self.ask_first(request, sources, "Pause", [effect]):
            return question
        attempt(request, lambda: f"Paused {sum(map(on_sources.pause, sources))} source(s). {effect}")
        return None

    @admin.action(description="Resume scanning", permissions=["operate"])
    def resume(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        def resumes(source: Source) -> bool:
            try:
                return on_sources.resume(source, request.user.get_username())
            except Refusal as refusal:
                messages.warning(request, str(refusal))
                return False

        attempt(request, lambda: f"Resumed {sum(map(resumes, sources))} source(s).")

    @admin.action(description="Retire", permissions=["operate"])
    def retire(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        effects = [f"{open_postings(sources)} open posting(s) expire now.", "Resuming a source reopens them."]
        if question := self.ask_first(request, sources, "Retire", effects):
            return question

        def retire_all() -> str:
            expired = sum(on_sources.retire(source, request.user.get_username()) for source in sources)
            return f"Retired, and expired {expired} posting(s)."

        attempt(request, retire_all)
        return None

    @admin.action(description="Policy: approve", permissions=["operate"])
    def approve(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        return self.decide(request, sources, "approve", ApprovalForm, "They may be fetched, and published as chosen.")

    @admin.action(description="Policy: renew", permissions=["operate"])
    def renew(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        return self.decide(request, sources, "renew", TermForm, "What is allowed now stays so. Revocations stand.")

    @admin.action(description="Policy: revoke", permissions=["operate"])
    def revoke(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        effect = f"Fetching stops, and {open_postings(sources)} open posting(s) leave the site at once."
        return self.decide(request, sources, "revoke", ReasonForm, effect)

    @admin.action(description="Policy: exempt from robots.txt", permissions=["operate"])
    def exempt(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        return self.decide(request, sources, "exempt", TermForm, "Only for an API that its vendor documents as public.")

    def decide(
        self, request: HttpRequest, sources: QuerySet[Source], verb: str, form_class: type[ReasonForm], effect: str
    ) -> HttpResponse | None:
        form = form_class(request.POST if "confirmed" in request.POST else None, label_suffix="")
        if question := self.ask_first(request, sources, verb.capitalize(), [effect], form):
            return question
        given: dict[str, Any] = form.cleaned_data
        term = timedelta(given.get("days", policy.TERM.days))
        signing = policy.Signing(request.user.get_username(), given["reason"], timezone.now(), term)
        rule = policy.RULES.get(verb) or policy.approve(
            policy.grant(given["publish"], given["descriptions"], given["apply"])
        )
        ids = list(sources.values_list("pk", flat=True))
        attempt(request, lambda: f"Recorded {len(on_sources.decide_policy(ids, rule, signing))} decision(s).")
        return None
