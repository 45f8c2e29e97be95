from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from jobs.projector import project
from ladder.admin.base import ReadOnlyAdmin, badge, page_of
from ladder.reviews import decide
from ladder.reviews.models import ReviewDecision, ReviewTask
from scans import backstop
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from sources.adapters.values import markup
from sources.errors import Refusal

POSTINGS_SHOWN = 100
SCANS_SHOWN = 8


class ShowFilter(admin.SimpleListFilter):
    """Open tasks, unless the reviewer asks for others."""

    title = "state"
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("closed", "Closed"), ("all", "All")]

    def choices(self, changelist: Any) -> Iterator[Any]:
        for index, choice in enumerate(super().choices(changelist)):
            yield choice if index else {**choice, "display": "Open"}

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset if self.value() == "all" else queryset.filter(closed_at__isnull=self.value() != "closed")


class ReviewTaskAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "source", "summary", "state", "opened_at"]
    list_filter = [ShowFilter, "kind"]
    list_select_related = ["source"]
    ordering = ["pk"]
    fields = ["source", "state", "summary", "opened_at"]
    change_form_template = "admin/task.html"

    @admin.display(description="State")
    def state(self, task: ReviewTask) -> str:
        return badge("closed" if task.closed_at else "open")

    def may_resolve(self, request: HttpRequest) -> bool:
        return request.user.has_perm("reviews.resolve_reviewtask")

    def page_context(self, request: HttpRequest, record: ReviewTask) -> dict[str, Any]:
        postings = Occurrence.objects.filter(pk__any=record.evidence.get("held", ())).annotate(
            job_id=F("member__job"),
            title=F("member__job__title"),
            level=F("member__job__level"),
            seen=last_sighting(),
        )
        shown: list[Any] = list(postings.order_by("seen", "pk")[:POSTINGS_SHOWN])
        return {
            "may_resolve": self.may_resolve(request),
            "answers": {} if record.closed_at else decide.ACTIONS[record.kind],
            "undoable": decide.undoable(record),
            "fingerprint": decide.fingerprint(record),
            "postings": shown,
            "not_shown": len(record.evidence.get("held", ())) - len(shown),
            "backstop_at": shown[0].seen + backstop.window() if shown and not record.closed_at else None,
            "scans": record.source.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN] if record.source else [],
            "decisions": record.decisions.order_by("pk"),
        }

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.answer))
        return [path("<int:task_id>/decide/", view, name="decide"), *super().get_urls()]

    def answer(self, request: HttpRequest, task_id: int) -> HttpResponse:
        if not self.may_resolve(request):
            raise PermissionDenied
        task = get_object_or_404(ReviewTask, pk=task_id)
        action, by, note = (
            request.POST.get("action", ""),
            request.user.get_username(),
            markup(request.POST.get("note")),
        )
        try:
            if action == ReviewDecision.UNDO:
                decision = decide.undo(task.pk, by=by, note=note)
            else:
                decision = decide.resolve(task.pk, action, by=by, note=note, shown=request.POST.get("shown", ""))
        except Refusal as refusal:
            self.message_user(request, str(refusal), messages.WARNING)
        else:
            project()
            self.message_user(request, decision.outcome, messages.SUCCESS)
        return redirect(page_of(task))
