"""Answering, or undoing, all the tasks that are selected in the queue."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from ladder.admin.base import MOST_AT_ONCE, ReadOnlyAdmin, posted, tell
from ladder.admin.task_form import Draft, give_answer, refusal_in_words
from ladder.answers import bulk, decide
from ladder.impact.wording import Report, Tone, in_words
from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.plurals import counted

# Each answer's entry in the menu of actions.
LABELS = {
    "confirm": "Confirm that the missing postings are gone",
    "keep": "Keep the postings open, or keep trying the sources",
    "accept": "Accept the quarantined scans",
    "reject": "Reject the quarantined scans",
    "merge": "Merge the duplicates",
    "distinct": "Keep the duplicates distinct",
    "retire": "Retire the unreachable sources",
    "release": "Release the boards of the incidents",
    "add": "Add the suggested boards",
    "dismiss": "Dismiss the suggestions and reports",
    ReviewDecision.UNDO: "Undo the answers",
}


def takes(task: ReviewTask, action: str) -> bool:
    if action == ReviewDecision.UNDO:
        return decide.undoable(task) is not None
    return not task.closed_at and action in decide.ANSWERS[task.kind]


def bulk_action(action: str) -> Any:
    """The admin action that gives one answer to all the selected tasks, after asking for confirmation."""

    @admin.action(description=LABELS[action], permissions=["review"])
    def answer_all(model_admin: ReadOnlyAdmin, request: HttpRequest, selected: QuerySet[ReviewTask]) -> Any:
        if "confirmed" in request.POST:
            return apply_all(request, action)
        return ask(model_admin, request, selected, action)

    answer_all.__name__ = action
    return answer_all


def ask(model_admin: ReadOnlyAdmin, request: HttpRequest, selected: QuerySet[ReviewTask], action: str) -> Any:
    first = list(selected[:MOST_AT_ONCE])
    tasks = [task for task in first if takes(task, action)]
    if not tasks:
        messages.warning(request, f"None of the selected tasks takes “{action}” now.")
        return None
    shown = {task.pk: decide.fingerprint(task) for task in tasks}
    results = bulk.preview(tasks, deciding(request, action, shown))
    if not results.decided:
        tell_refusals(request, results)
        return None
    effects = [in_words(results.impact, future=True)]
    if action != ReviewDecision.UNDO:
        effects += dict.fromkeys(decide.ANSWERS[task.kind][action].explanation for task in results.decided)
    if unsuited := len(first) - len(tasks):
        effects.append(f"{counted(unsuited, 'task does', 'tasks do')} not take “{action}”, and will be left alone.")
    if beyond := selected.count() - len(first):
        effects.append(f"Only {MOST_AT_ONCE} are taken at once, so {counted(beyond, 'more task')} will be left alone.")
    return model_admin.confirmation(
        request,
        f"{LABELS[action]} ({counted(len(results.decided), 'task')})?",
        effects=effects,
        tasks=[(task, f"{task.pk} {shown[task.pk]}", decided.forecast) for task, decided in results.decided.items()],
        refused=[(task, refusal_in_words(refusal)) for task, refusal in results.refused.items()],
    )


def apply_all(request: HttpRequest, action: str) -> None:
    """Answer exactly the tasks that the confirmation showed, each as it was shown."""
    entries = (entry.partition(" ") for entry in request.POST.getlist("shown")[:MOST_AT_ONCE])
    shown = {int(task_id): fingerprint for task_id, _, fingerprint in entries if is_id(task_id)}
    tasks = list(ReviewTask.objects.filter(pk__any=shown).select_related("source"))
    results = bulk.carry_out(tasks, deciding(request, action, shown))
    tell_refusals(request, results)
    if results.decided:
        done = len(results.decided)
        if action == ReviewDecision.UNDO:
            words = f"Undid {counted(done, 'answer')}."
        else:
            words = f"Answered {counted(done, 'task')} with “{action}”."
        tell(request, Report(f"{words} {in_words(results.impact)}", Tone.WARNING if results.refused else Tone.SUCCESS))
    elif not results.refused:
        tell(request, Report("No task was named, so nothing was done.", Tone.NOTHING_CHANGED))


def is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19  # It must fit a bigint.


def deciding(request: HttpRequest, action: str, shown: dict[int, str]) -> bulk.Decide:
    by = request.user.get_username()
    note = posted(request, "note")
    return lambda task: give_answer(task, action, Draft(task.pk, note), by, shown[task.pk])


def tell_refusals(request: HttpRequest, results: bulk.Results) -> None:
    for task, refusal in results.refused.items():
        messages.warning(request, format_html("Task {}: {}", task.pk, refusal_in_words(refusal)))
