"""What a reviewer has typed and chosen on a task's page, and what each answer would then do."""

from dataclasses import asdict, dataclass, field
from functools import partial
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.html import format_html

from ladder.admin.base import link, page_of, posted
from ladder.answers import decide
from ladder.answers.undoing import InTheWay
from ladder.impact.measuring import preview
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.stakes import postings_of
from sources.errors import Refusal
from sources.text import markup

# A preview does all the answer's work under the employer's lock. Past this, the page waits to be asked for one.
MOST_POSTINGS_PREVIEWED = 500
ABOUT_A_FEW_JOBS = (ReviewTask.Kind.DUPLICATE_SUSPECTED, ReviewTask.Kind.JOB_REPORTED)


@dataclass(frozen=True)
class Draft:
    """The form's fields. The session keeps them until the task is answered, so a refusal or a preview loses nothing."""

    task_id: int
    note: str = ""
    to: str = ""
    groups: list[str] = field(default_factory=list)
    wants_preview: bool = False

    @classmethod
    def posted(cls, request: HttpRequest, task: ReviewTask) -> "Draft":
        return cls(
            task.pk,
            note=posted(request, "note"),
            to=posted(request, "to").strip(),
            groups=[markup(label) for label in request.POST.getlist("group")],
            wants_preview=request.POST.get("action") == "preview",
        )

    @classmethod
    def kept(cls, request: HttpRequest, task: ReviewTask) -> "Draft":
        stored = request.session.get("draft")
        return cls(**stored) if stored and stored["task_id"] == task.pk else cls(task.pk)

    def keep(self, request: HttpRequest) -> None:
        request.session["draft"] = asdict(self)


def give_answer(task: ReviewTask, action: str, draft: Draft, by: str, shown: str | None = None) -> decide.Decided:
    if action == ReviewDecision.UNDO:
        return decide.undo(task.pk, by=by, note=draft.note, shown=shown)
    # The form sends all its fields, whichever button was pressed.
    answer = decide.ANSWERS[task.kind].get(action)
    to = draft.to if answer and answer.needs_address else ""
    groups = draft.groups if answer and answer.needs_groups else []
    return decide.resolve(task.pk, action, by=by, note=draft.note, to=to, groups=groups, shown=shown)


def refusal_in_words(refusal: Refusal) -> str:
    if isinstance(refusal, InTheWay):
        return format_html("{} {}", refusal, link(page_of(refusal.task), f"Open task {refusal.task.pk}."))
    return format_html("{}", refusal)


class Forecast(NamedTuple):
    words: str
    is_refusal: bool = False


def forecasts(task: ReviewTask, draft: Draft, by: str) -> dict[str, Forecast] | None:
    """What each button would do now. None for a task so large that the reviewer must ask for that."""
    if not draft.wants_preview and is_large(task):
        return None
    return {action: forecast(task, action, draft, by) for action in ready_actions(task, draft)}


def is_large(task: ReviewTask) -> bool:
    postings = postings_of(task)
    if task.source and task.closed_at and task.kind not in ABOUT_A_FEW_JOBS:
        postings = task.source.occurrences.all()  # An undo may reopen any of them.
    return postings[MOST_POSTINGS_PREVIEWED:].exists()


def ready_actions(task: ReviewTask, draft: Draft) -> list[str]:
    """Those that have all that they need to be previewed."""
    if task.closed_at:
        return [ReviewDecision.UNDO] if decide.undoable(task) else []
    return [
        action
        for action, answer in decide.answers_to(task).items()
        if (draft.to or not answer.needs_address) and (draft.groups or not answer.needs_groups)
    ]


def forecast(task: ReviewTask, action: str, draft: Draft, by: str) -> Forecast:
    try:
        decided, _ = preview(partial(give_answer, task, action, draft, by))
    except Refusal as refusal:
        return Forecast(refusal_in_words(refusal), is_refusal=True)
    return Forecast(decided.forecast)
