"""The tasks that visitors open, by suggesting a job or an employer and by reporting a job."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from msgspec.structs import replace

from jobs.models import Job, Member
from ladder.reviews import records
from ladder.reviews.evidence import Message, ReportEvidence, SuggestionEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.adapters import recognise
from sources.adapters.listed import address_key
from sources.adapters.types import Request
from sources.digests import digest
from sources.errors import Refusal
from sources.facts.addresses import letters_of
from sources.locks import lock_name
from sources.models import ListedJob, Source
from sources.plurals import counted
from sources.registry import identity_of, known_sources

Kind = ReviewTask.Kind
MESSAGES_KEPT = 50
MOST_OPEN_TASKS = 500  # Of each kind, so that visitors cannot bury the queue.
DISMISSAL_LASTS = timedelta(days=30)
CHECK_AT_MOST_EVERY = timedelta(hours=1)
DISMISS = "dismiss"


class QueueIsFull(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "We have more messages waiting than we can read, so yours was not kept. Try again in a few days."
        )


def source_at(url: str) -> Source | None:
    """Our source for the board at this address. No request is made."""
    with suppress(ValueError):
        return next(iter(known_sources([recognise(url)]).values()), None)
    return None


def subject_of(message: Message) -> str:
    """Suggestions are grouped by board, else by site, else by the employer's name."""
    with suppress(ValueError):
        return ":".join(identity_of(recognise(message.url)))
    return Request(message.url).host.lower().removeprefix("www.") or letters_of(message.company)


@transaction.atomic
def suggest(message: Message, now: datetime) -> None:
    lock_name(Kind.SUGGESTION)
    subject = subject_of(message)
    cause = f"suggestion:{digest(subject)}"
    task = ReviewTask.objects.open().filter(cause=cause).first()
    if task is None and not may_open(Kind.SUGGESTION, cause, message, now):
        return
    was = task.evidence_as(SuggestionEvidence) if task else SuggestionEvidence([], 0)
    evidence = SuggestionEvidence(with_message(was.messages, message), was.count + 1)
    name = next((one.company for one in evidence.messages if one.company), "")
    about = f"{name} ({subject})" if name and message.url else name or subject
    summary = f"{counted(evidence.count, 'suggestion')} from visitors: {about}."
    records.open_task(Kind.SUGGESTION, cause, None, summary, evidence, now)


@transaction.atomic
def report(job_id: UUID, message: Message, now: datetime) -> None:
    """It asks for a direct check, and changes no posting."""
    lock_name(Kind.JOB_REPORTED)
    cause = f"report:{job_id}"
    task = ReviewTask.objects.open().filter(cause=cause).first()
    if task is None and not may_open(Kind.JOB_REPORTED, cause, message, now):
        return
    member = Member.objects.select_related("job", "occurrence__source").get(job=job_id, home=job_id)
    was = task.evidence_as(ReportEvidence) if task else ReportEvidence([], 0, occurrence=member.pk)
    is_fresh = was.checked_at is not None and now - was.checked_at < CHECK_AT_MOST_EVERY
    evidence = replace(
        was, messages=with_message(was.messages, message), count=was.count + 1, check_is_due=not is_fresh
    )
    claims = " or ".join(sorted({one.claim for one in evidence.messages}))
    summary = f"{counted(evidence.count, 'report')} from visitors that “{member.job.title}” is {claims}."
    records.open_task(Kind.JOB_REPORTED, cause, member.occurrence.source, summary, evidence, now)


def with_message(messages: list[Message], message: Message) -> list[Message]:
    """One that repeats another, or comes after very many, is only counted."""
    return messages if message in messages or len(messages) >= MESSAGES_KEPT else [*messages, message]


def may_open(kind: ReviewTask.Kind, cause: str, message: Message, now: datetime) -> bool:
    """What a reviewer has lately dismissed is not asked again."""
    dismissals = ReviewDecision.objects.filter(task__cause=cause, action=DISMISS, at__gt=now - DISMISSAL_LASTS)
    if any(message in dismissal.evidence_as(SuggestionEvidence).messages for dismissal in dismissals):
        return False
    if ReviewTask.objects.open().filter(kind=kind).count() >= MOST_OPEN_TASKS:
        raise QueueIsFull
    return True


def job_of(task: ReviewTask) -> Job:
    """The reported job, or the one that it has since merged into."""
    return Job.objects.get(members__occurrence=task.evidence_as(ReportEvidence).occurrence)


def close_settled(now: datetime) -> None:
    """Close the tasks that have nothing left to ask."""
    with transaction.atomic():
        lock_name(Kind.JOB_REPORTED)
        reports = {task: task.evidence_as(ReportEvidence).occurrence for task in open_tasks(Kind.JOB_REPORTED)}
        shown = Member.objects.filter(
            occurrence__any=reports.values(), job__status=Job.Status.ACTIVE, job__hidden=False
        )
        still_open = set(shown.values_list("pk", flat=True)) if reports else set()
        settled = [task for task, occurrence_id in reports.items() if occurrence_id not in still_open]
        records.close_tasks(settled, "The job has closed, or is hidden.", now)
    with transaction.atomic():
        lock_name(Kind.SUGGESTION)
        records.close_tasks(taken_up(open_tasks(Kind.SUGGESTION), now), "What was suggested has been added.", now)


def open_tasks(kind: ReviewTask.Kind) -> list[ReviewTask]:
    return list(ReviewTask.objects.open().filter(kind=kind))


def taken_up(tasks: list[ReviewTask], now: datetime) -> list[ReviewTask]:
    """Those whose board has been approved since they opened, or all of whose addresses staff have listed by hand."""
    if not tasks:
        return []
    since = min(task.opened_at for task in tasks)
    approvals = Source.objects.enabled().allowed_to("fetch", now).filter(decisions__decided_at__gte=since)
    approved_at = {
        f"suggestion:{digest(f'{vendor}:{key}')}": at
        for vendor, key, at in approvals.order_by("decisions__decided_at").values_list(
            "vendor", "key", "decisions__decided_at"
        )
    }
    by_hand = ListedJob.objects.current(now).filter(is_edited=True, changed_at__gte=since)
    listed = {address_key(url) for url in by_hand.values_list("given__url", flat=True)}
    return [
        task
        for task in tasks
        if (task.cause in approved_at and approved_at[task.cause] > task.opened_at)
        or all(address_key(one.url) in listed for one in task.evidence_as(SuggestionEvidence).messages)
    ]
