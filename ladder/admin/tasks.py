"""The queue, and the answers that can be given from it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from ladder.actions import on_sources
from ladder.admin import task_context
from ladder.admin.base import (
    MOST_AT_ONCE,
    ReadOnlyAdmin,
    attempt,
    back_to,
    badge,
    choice_filter,
    link,
    list_of,
    page_of,
    posted,
)
from ladder.answers import decide
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.stakes import postings_of
from scans import holds, spot_check
from sources.errors import Refusal

BULK_ANSWERS = dict.fromkeys(
    action for answers in decide.ANSWERS.values() for action, answer in answers.items() if not answer.needs_address
)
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


def accepts_action(task: ReviewTask, action: str) -> bool:
    if action == ReviewDecision.UNDO:
        return decide.undoable(task) is not None
    return not task.closed_at and action in decide.ANSWERS[task.kind]


def bulk_action(action: str) -> Any:
    """The admin action that gives one answer to all the selected tasks, after asking for confirmation."""

    @admin.action(description=f"{action.capitalize()} the selected tasks", permissions=["review"])
    def answer_all(model_admin: ReadOnlyAdmin, request: HttpRequest, selected: QuerySet[ReviewTask]) -> Any:
        if "confirmed" in request.POST:
            return apply_all(request, action)
        tasks = [task for task in selected[:MOST_AT_ONCE] if accepts_action(task, action)]
        if not tasks:
            messages.warning(request, f"None of the selected tasks takes “{action}” now.")
            return None
        return model_admin.confirmation(
            request,
            f"{action.capitalize()} {len(tasks)} task(s)?",
            effects=effects_in_words(tasks, action, skipped=selected.count() - len(tasks)),
            tasks=[(task, f"{task.pk} {decide.fingerprint(task)}") for task in tasks],
        )

    answer_all.__name__ = action
    return answer_all


def effects_in_words(tasks: list[ReviewTask], action: str, skipped: int) -> list[str]:
    postings = sum(postings_of(task).count() for task in tasks)
    early_career = sum(task.stake for task in tasks)
    effects = [f"They are about {postings} posting(s), of which {early_career} are early-career."]
    if action != ReviewDecision.UNDO:
        kinds = dict.fromkeys(task.kind for task in tasks)
        effects += [decide.ANSWERS[kind][action].explanation for kind in kinds]
    if skipped:
        effects.append(f"{skipped} are left alone: they do not take “{action}”, or are past the first {MOST_AT_ONCE}.")
    return effects


def apply_all(request: HttpRequest, action: str) -> None:
    """Answer exactly the tasks that the confirmation showed, each as it was shown."""
    done = 0
    for entry in request.POST.getlist("shown"):
        task_id, _, shown = entry.partition(" ")
        try:
            give_answer(request, int(task_id) if task_id.isdecimal() else 0, action, shown)
            done += 1
        except Refusal as refusal:
            messages.warning(request, f"Task {task_id}: {refusal}")
    if done:
        messages.success(request, f"“{action}” was applied to {done} task(s).")


def give_answer(request: HttpRequest, task_id: int, action: str, shown: str) -> ReviewDecision:
    by = request.user.get_username()
    note = posted(request, "note")
    if action == ReviewDecision.UNDO:
        return decide.undo(task_id, by=by, note=note, shown=shown)
    to = posted(request, "to") if action == "move" else ""
    return decide.resolve(task_id, action, by=by, note=note, to=to, shown=shown)


class ReviewTaskAdmin(ReadOnlyAdmin):
    title = "Queue"
    introduction = "Tasks with the most early-career jobs at stake come first."
    list_display = ["__str__", "source", "summary", "stake", "age"]
    list_filter = [SHOW, "kind"]
    list_select_related = ["source"]
    ordering = ["-stake", "pk"]
    actions = [bulk_action(name) for name in (*BULK_ANSWERS, ReviewDecision.UNDO)]

    @admin.display(description="Waiting", ordering="opened_at")
    def age(self, task: ReviewTask) -> str:
        return badge("closed") if task.closed_at else timesince(task.opened_at, timezone.now(), depth=1)

    def template_for(self, record: ReviewTask) -> str:
        return f"admin/tasks/{record.kind}.html"

    def page_context(self, request: HttpRequest, record: ReviewTask) -> dict[str, Any]:
        answers = {} if record.closed_at else decide.ANSWERS[record.kind]
        return {
            "answers": {name: one for name, one in answers.items() if record.source or not one.needs_address},
            "undoable": decide.undoable(record),
            "fingerprint": decide.fingerprint(record),
            "decisions": record.decisions.order_by("pk"),
            "next_task": next_after(record),
            "waiting": ReviewTask.objects.queue().count(),
            **task_context.context_for(record, request.GET.get("to", "")),
        }

    def get_urls(self) -> list[URLPattern]:
        return [self.decision_route("int", "decide", self.answer), *super().get_urls()]

    def answer(self, request: HttpRequest, task: ReviewTask) -> HttpResponse:
        action = posted(request, "action")
        if action in ("scan", "check"):
            attempt(request, lambda: look_again(task, action))
            return back_to(task)

        open_next = "next" in request.POST and action != ReviewDecision.UNDO

        def change() -> str:
            outcome = give_answer(request, task.pk, action, posted(request, "shown")).outcome
            way_back = link(page_of(task), f"See or undo task {task.pk}.")
            return format_html("{} {}", outcome, way_back) if open_next else outcome

        if not attempt(request, change) or not open_next:
            return back_to(task)
        following = next_after(task)
        return back_to(following) if following else redirect(list_of(ReviewTask))


def look_again(task: ReviewTask, action: str) -> str:
    """Fetch newer evidence without answering: scan the board, or ask its vendor about some held postings."""
    if task.source is None:
        raise Refusal("This task is about several sources.")
    if action == "scan":
        return on_sources.scan_now([task.source])
    hold = holds.current_hold(task.source)
    if hold is None:
        raise Refusal("No postings are held any more.")
    spot_check.check(task.source, hold)
    return "The vendor's answers are under “Direct check”."
