"""The direct check that a visitor's report prompts. It is evidence for the reviewer, and closes nothing."""

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from ladder.actions.on_sources import make_due
from ladder.reviews.evidence import ReportEvidence
from ladder.reviews.models import ReviewTask
from ladder.reviews.visitors import job_of
from scans import spot_check
from scans.followup.asking import can_ask
from scans.models import Occurrence
from scans.reading import CheckResult
from sources.errors import Refusal
from sources.locks import lock_name
from sources.models import Source

KIND = ReviewTask.Kind.JOB_REPORTED
ANSWERS = {
    CheckResult.STILL_THERE: "The vendor still shows this posting.",
    CheckResult.GONE: "The vendor says that it is gone, and shows a live posting of the same board.",
    CheckResult.UNCONFIRMED: "The vendor says that it is gone, but showed no live posting to compare with.",
}
NO_ANSWER = "The vendor gave no clear answer."
NO_BOARD = "It is on no board of ours, so there is no vendor to ask. Open its address to see."


def check_due_reports() -> int:
    """Returns how many were checked."""
    due = list(ReviewTask.objects.open().filter(kind=KIND, evidence__check_is_due=True).order_by("pk"))
    for task in due:
        check_report(task)
    return len(due)


def check_report(task: ReviewTask) -> str:
    record(task, "A check was started, and has not finished.")  # If it fails, it is not tried at every tick.
    postings = Occurrence.objects.still_open().filter(member__job=job_of(task)).select_related("source")
    on_boards = [posting for posting in postings.order_by("pk") if not posting.source.is_list]
    finding = " ".join(f"{posting.source}: {ask_about(posting)}" for posting in on_boards) or NO_BOARD
    record(task, finding)
    return finding


def ask_about(posting: Occurrence) -> str:
    source = posting.source
    if not source.is_enabled:
        return f"The source is {source.status}, so the vendor was not asked."
    if not can_ask(source):
        return scan_instead(source)
    try:
        answer = spot_check.check_one(posting)
    except Refusal as refusal:
        return str(refusal)
    return ANSWERS.get(answer, NO_ANSWER)


def scan_instead(source: Source) -> str:
    """Reports must not hurry a posting through its strikes, so a board with one that is missing keeps its own time."""
    if source.occurrences.still_open().filter(strikes__gt=0).exists():
        return "This vendor cannot be asked for one posting. Its board's next regular scan will show."
    make_due([source])
    return "This vendor cannot be asked for one posting, so its board was put in line for a scan."


@transaction.atomic
def record(task: ReviewTask, finding: str) -> None:
    lock_name(KIND)
    task.refresh_from_db()
    if not task.closed_at:
        was = task.evidence_as(ReportEvidence)
        task.set_evidence(replace(was, check_is_due=False, checked_at=timezone.now(), finding=finding))
        task.save(update_fields=["evidence"])
