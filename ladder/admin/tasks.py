"""The queue, and the answers that can be given on a task's page."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html

from ladder.actions.report_checks import check_report
from ladder.actions.scan_now import scan_now
from ladder.admin import task_actions, task_context
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, badge, choice_filter, list_of, posted, source_link
from ladder.admin.durations import time_since
from ladder.admin.task_form import Draft, forecasts, give_answer, refusal_in_words
from ladder.answers import decide
from ladder.impact.wording import Report, Tone
from ladder.reviews.models import ReviewDecision, ReviewTask
from scans import holds, spot_check
from sources.errors import Refusal

SHOW = choice_filter(
    "show",
    {
        "queue": ("The queue", lambda tasks: tasks.queue()),
        "open": ("Also duplicates among senior roles", lambda tasks: tasks.open()),
        "closed": ("Closed", lambda tasks: tasks.filter(closed_at__isnull=False)),
        "all": ("Everything", lambda tasks: tasks),
    },
    default="queue",
)


def next_after(task: ReviewTask) -> ReviewTask | None:
    """The task that follows this one in the queue. After the last comes the first."""
    others = ReviewTask.objects.queue().exclude(pk=task.pk)
    return others.filter(Q(stake__lt=task.stake) | Q(stake=task.stake, pk__gt=task.pk)).first() or others.first()


def after_an_answer(request: HttpRequest, showing: ReviewTask | None = None) -> dict[str, Any]:
    """For the one page that follows an answer, which offers to undo it and takes no other for a moment."""
    decision = ReviewDecision.objects.filter(pk=request.session.pop("just_decided", None)).first()
    if decision is None:
        return {}
    task = decision.task
    if task == showing or decide.undoable(task) != decision:
        return {"just_decided": True}
    return {"just_decided": True, "last_answer": decision, "last_fingerprint": decide.fingerprint(task)}


class ReviewTaskAdmin(ReadOnlyAdmin):
    title = "Queue"
    introduction = "Tasks with the most early-career jobs at stake come first."
    change_list_template = "admin/tasks/queue.html"
    list_display = ["task", "board", "summary", "stake", "state"]
    list_filter = [SHOW, "kind"]
    list_select_related = ["source"]
    search_fields = ["source__company__name", "source__token", "summary"]
    search_help_text = "Search by employer, board or summary."
    ordering = ["-stake", "pk"]
    actions = [task_actions.bulk_action(name) for name in task_actions.LABELS]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ReviewTask]:
        newest = ReviewDecision.objects.only("task", "action", "by", "at").order_by("-pk")[:1]
        tasks = super().get_queryset(request)
        return tasks.prefetch_related(Prefetch("decisions", newest, to_attr="newest"), "source__decisions")

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return after_an_answer(request)

    @admin.display(description="Task")
    def task(self, task: ReviewTask) -> str:
        return str(task)

    @admin.display(description="Source", ordering="source")
    def board(self, task: ReviewTask) -> str:
        if task.kind == ReviewTask.Kind.SUGGESTION:
            return ""
        return source_link(task.source) if task.source else "Several"

    @admin.display(description="State", ordering="opened_at")
    def state(self, task: Any) -> str:
        if not task.closed_at:
            return f"waiting {time_since(task.opened_at)}"
        if not task.newest:
            return badge("closed")
        [closing] = task.newest
        if closing.action == ReviewDecision.CLEARED:
            return badge("closed by itself")
        return format_html("{} by {}", badge(closing.action), closing.by)

    def template_for(self, record: ReviewTask) -> str:
        return f"admin/tasks/{record.kind}.html"

    def page_context(self, request: HttpRequest, record: ReviewTask) -> dict[str, Any]:
        draft = Draft.kept(request, record)
        foreseen = forecasts(record, draft, request.user.get_username()) if self.has_review_permission(request) else {}
        answers = {} if record.closed_at else decide.answers_to(record)
        by_action = foreseen or {}
        move = by_action.get("move")
        return {
            "answers": [(action, answer, by_action.get(action)) for action, answer in answers.items()],
            "undoable": decide.undoable(record),
            "undo_forecast": by_action.get(ReviewDecision.UNDO),
            "is_large": foreseen is None,
            "draft": draft,
            "fingerprint": decide.fingerprint(record),
            "decisions": record.decisions.order_by("pk"),
            "next_task": next_after(record),
            "waiting": ReviewTask.objects.queue().count(),
            **after_an_answer(request, record),
            **task_context.context_for(record, draft.to if move and not move.is_refusal else "", draft.groups),
        }

    def get_urls(self) -> list[URLPattern]:
        return [self.decision_route("int", "decide", self.answer), *super().get_urls()]

    def answer(self, request: HttpRequest, task: ReviewTask) -> HttpResponse:
        action = posted(request, "action")
        draft = Draft.posted(request, task)
        draft.keep(request)
        if action in ("scan", "check"):
            attempt(request, lambda: look_again(task, action))
        if action in ("scan", "check", "preview"):
            return back_to(task)
        try:
            decision = give_answer(task, action, draft, request.user.get_username(), posted(request, "shown")).decision
        except Refusal as refusal:
            messages.warning(request, refusal_in_words(refusal))
            return back_to(task)
        messages.success(request, decision.outcome)
        del request.session["draft"]
        request.session["just_decided"] = decision.pk
        if "next" not in request.POST or action == ReviewDecision.UNDO:
            return back_to(task)
        following = next_after(task)
        return back_to(following) if following else redirect(list_of(ReviewTask))


def look_again(task: ReviewTask, action: str) -> str | Report:
    """Fetch newer evidence without answering: scan the board, or ask its vendor about some held postings."""
    if task.source is None:
        raise Refusal("This task is about several sources.")
    if action == "scan":
        return scan_now([task.source])
    if task.kind == ReviewTask.Kind.JOB_REPORTED:
        return Report(check_report(task), Tone.NOTHING_CHANGED)
    hold = holds.current_hold(task.source)
    if hold is None:
        raise Refusal("No postings are held any more.")
    spot_check.check(task.source, hold)
    return Report("The vendor was asked. What came of it is under “Direct check”.", Tone.NOTHING_CHANGED)
