"""What an operator can do to the selected sources."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat
from django.forms import Form
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import timezone
from django.utils.html import format_html

from ladder.actions import on_sources
from ladder.actions.scan_now import scan_now
from ladder.admin import searching
from ladder.admin.approval import ApprovalForm, ReasonForm, TermForm
from ladder.admin.base import MOST_AT_ONCE, ReadOnlyAdmin, attempt, foretell
from ladder.impact.wording import Report, Tone
from ladder.pipeline.moves import current_move
from scans import backstop
from scans.models import Occurrence
from sources import policy
from sources.adapters.listed import LIST
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted
from sources.private_boards import waiting_for_own_decision
from sources.text import text

# A preview holds up the scans of its sources, for about a second at this size.
MOST_PREVIEWED = 50_000
MOST_NAMED = 20
PAUSED_LIST = "Jobs from staff or a list still leave after their last day. New ones and edits wait until you resume."


def loss_after_pause(sources: QuerySet[Source]) -> str:
    sentences = []
    if dates := backstop.first_losses(sources):
        on_boards = Occurrence.objects.still_open().filter(source__any=[source.pk for source in dates], status="active")
        sentences.append(
            f"Unless scanning is resumed, {counted(on_boards.count(), 'open posting')} will start to close on"
            f" {min(dates.values()):%Y-%m-%d}, by the age backstop. Staff are warned a week before."
        )
    if sources.filter(vendor=LIST).exists():
        sentences.append(PAUSED_LIST)
    return " ".join(sentences) or "No posting is open."


def tally(verb: str, changed: int, selected: int, why_not: str) -> Report:
    """Such as "Paused 2 sources. Left 1 source unchanged: not being scanned." """
    rest = f"Left {counted(selected - changed, 'source')} unchanged: {why_not}."
    if not changed:
        return Report(rest, Tone.NOTHING_CHANGED)
    done = f"{verb} {counted(changed, 'source')}."
    return Report(done) if changed == selected else Report(f"{done} {rest}", Tone.WARNING)


def private_ones(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return (
        f"An approval of several sources leaves out those that look private: {', '.join(names[:MOST_NAMED])}{more}."
        " If one is meant for the public, open it and approve it there."
    )


def once_confirmed(request: HttpRequest) -> QueryDict | None:
    """The data for a form on the confirmation page, which is unbound when that page first opens."""
    return request.POST if "confirmed" in request.POST else None


class SourceActions(ReadOnlyAdmin):
    search_fields = ["full_name", "company__name"]
    search_help_text = "A company's or a source's name, or the address of a board or a job."

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if found := searching.sources_at(text(search_term)):
            return queryset.filter(pk__any=found), False
        named = queryset.alias(full_name=Concat("vendor", Value(":"), "token"))
        return super().get_search_results(request, named, search_term)

    def after_asking(
        self,
        request: HttpRequest,
        sources: QuerySet[Source],
        verb: str,
        effect: str,
        change: Callable[[], Report],
        form: Form | None = None,
    ) -> HttpResponse | None:
        """Show a preview of the change, and make it once that is confirmed."""
        postings = Occurrence.objects.still_open().filter(source__any=list(sources.values_list("pk", flat=True)))
        if postings[: MOST_PREVIEWED + 1].count() > MOST_PREVIEWED:
            too_many = f"Over {MOST_PREVIEWED:,} open postings are concerned, so the jobs are counted only afterwards."
            question = self.ask_first(request, sources, verb, [effect, too_many], form)
        else:
            question = self.ask_first(request, sources, verb, [effect], form, change)
        if question:
            return question
        attempt(request, change)
        return None

    def are_too_many(self, request: HttpRequest, sources: QuerySet[Source]) -> bool:
        """For the actions whose preview locks each company in turn, and keeps every lock to its end."""
        if too_many := sources.count() > MOST_AT_ONCE:
            messages.warning(request, f"Nothing was changed. Select at most {MOST_AT_ONCE} sources.")
        return too_many

    @admin.action(description="Scan now", permissions=["review"])
    def scan(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        attempt(request, lambda: scan_now(list(sources)))

    @admin.action(description="Pause scanning", permissions=["operate"])
    def pause(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        loss = loss_after_pause(sources)
        if question := self.ask_first(request, sources, "Pause", ["No job leaves the public site now.", loss]):
            return question

        def change() -> Report:
            report = tally("Paused", sum(map(on_sources.pause, sources)), len(sources), "paused or retired already")
            return Report(f"{report.words} {loss}", report.tone)

        attempt(request, change)
        return None

    @admin.action(description="Resume scanning", permissions=["operate"])
    def resume(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        def change() -> Report:
            resumed = 0
            refusals = []
            for source in sources:
                try:
                    resumed += on_sources.resume(source, request.user.get_username())
                except Refusal as refusal:
                    refusals.append(str(refusal))
            if refusals and not resumed:
                raise Refusal(" ".join(refusals))
            why_not = "moved, or not paused or retired" if refusals else "not paused or retired"
            report = tally("Resumed", resumed, len(sources), why_not)
            return Report(" ".join([report.words, *refusals]), report.tone)

        if self.are_too_many(request, sources):
            return None
        effect = "What a retirement closed reopens, and each board that may be fetched is scanned again."
        if barred := [source.name for source in sources if not source.may("fetch", timezone.now())]:
            effect += f" Not scanned until approved: {', '.join(barred)}."
        if moved := [source.name for source in sources if not source.is_enabled and current_move(source)]:
            effect += f" A source that has moved is left out: {', '.join(moved)}."
        return self.after_asking(request, sources, "Resume", effect, change)

    @admin.action(description="Retire", permissions=["operate"])
    def retire(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        def change() -> Report:
            retired = sum(on_sources.retire(source, request.user.get_username()) for source in sources)
            return tally("Retired", retired, len(sources), "retired already")

        if self.are_too_many(request, sources):
            return None
        effect = "Scanning stops, and open postings close. Resuming a source reopens them."
        return self.after_asking(request, sources, "Retire", effect, change)

    @admin.action(description="Approve, or change the limits", permissions=["operate"])
    def approve(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        private = waiting_for_own_decision(sources) if len(sources) > 1 else {}
        form = ApprovalForm(once_confirmed(request), [source.pk for source in sources if source.pk not in private])
        left_out = [private_ones([source.name for source in sources if source.pk in private])] if private else []

        def change() -> Report:
            approved = on_sources.approve(form.grants(), form.signing(request.user.get_username()))
            if not approved:
                raise Refusal(" ".join(left_out))
            words = " ".join([f"Approved {counted(approved, 'source')}.", *left_out])
            return Report(words, Tone.WARNING if left_out else Tone.SUCCESS)

        forecast = foretell(change)
        form.require_preview(forecast)
        limits = "Each source keeps its own." if form.limits_differ else "The boxes show the present ones."
        effects = [
            f"Later scans may fetch, and publish what they find within the limits. {limits}",
            *left_out,
            format_html('<span class="for-these-boxes">{}</span>', forecast),
        ]
        if question := self.ask_first(request, sources, "Approve", effects, form):
            return question
        attempt(request, change)
        return None

    @admin.action(description="Renew the approval", permissions=["operate"])
    def renew(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        change, form = self.decision(request, sources, policy.renew, TermForm, "Renewed", "unapproved or revoked")
        effect = "The same permissions get a new term. A revocation stands."
        return self.after_asking(request, sources, "Renew", effect, change, form)

    @admin.action(description="Revoke the approval", permissions=["operate"])
    def revoke(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        change, form = self.decision(request, sources, policy.revoke, ReasonForm, "Revoked", "revoked already")
        effect = "Fetching and publishing stop at once. A job that another source also lists stays on the site."
        return self.after_asking(request, sources, "Revoke", effect, change, form)

    @admin.action(description="Exempt from robots.txt", permissions=["operate"])
    def exempt(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse | None:
        change, form = self.decision(request, sources, policy.exempt, TermForm, "Exempted", "exempt already")
        effect = "Scans will ignore robots.txt. Do this only for an API that its vendor documents as public."
        return self.after_asking(request, sources, "Exempt", effect, change, form)

    @admin.action(description="Make jobs of deferred postings", permissions=["review"])
    def complete(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        def change() -> Report:
            completed = on_sources.complete_postings(list(sources))
            if not completed:
                return Report("No posting was deferred.", Tone.NOTHING_CHANGED)
            return Report(f"Made jobs of {counted(completed, 'deferred posting')}. The scope still applies to them.")

        if not self.are_too_many(request, sources):
            attempt(request, change)

    def decision(
        self,
        request: HttpRequest,
        sources: QuerySet[Source],
        rule: policy.Rule,
        form_class: type[ReasonForm],
        verb: str,
        why_not: str,
    ) -> tuple[Callable[[], Report], ReasonForm]:
        """The change that applies a policy rule, and the form that signs it."""
        form = form_class(once_confirmed(request), label_suffix="")
        ids = list(sources.values_list("pk", flat=True))

        def change() -> Report:
            recorded = on_sources.decide_policy(ids, rule, form.signing(request.user.get_username()))
            return tally(verb, len({decision.source_id for decision in recorded}), len(ids), why_not)

        return change, form
