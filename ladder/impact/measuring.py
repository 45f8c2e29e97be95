"""Running a state change, for real or as a preview, and measuring its impact."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar
from uuid import UUID

from django.db import OperationalError, transaction
from django.utils import timezone
from psycopg.errors import DeadlockDetected, LockNotAvailable

from jobs import outbox
from jobs.models import Job, Member
from ladder.impact.listed import Listed, listed_next, listed_now
from ladder.reviews import records
from ladder.reviews.models import ReviewTask
from sources.db.statements import run
from sources.errors import Refusal
from sources.facts.level import EARLY_CAREER
from sources.models import Source

Result = TypeVar("Result")
# A preview keeps its locks until it is rolled back, so it must not sit on them while it waits for another.
PREVIEW_LOCK_WAIT = "3s"


@dataclass(frozen=True)
class Impact:
    """The jobs that a change concerns in the public listing, and the review tasks that it opens or closes."""

    appear: set[UUID] = field(default_factory=set)
    leave: set[UUID] = field(default_factory=set)
    merge: set[UUID] = field(default_factory=set)  # Their addresses now lead to another listed job.
    change: set[UUID] = field(default_factory=set)  # Listed before and after, but not alike.
    early_career: set[UUID] = field(default_factory=set)  # Those among all of the above.
    tasks_opened: list[ReviewTask] = field(default_factory=list)
    tasks_closed: list[ReviewTask] = field(default_factory=list)

    @property
    def jobs(self) -> set[UUID]:
        return self.appear | self.leave | self.merge | self.change

    def __bool__(self) -> bool:
        return bool(self.jobs or self.tasks_opened or self.tasks_closed)

    def __or__(self, other: "Impact") -> "Impact":
        """The impact of two changes that concern different jobs."""
        return Impact(
            appear=self.appear | other.appear,
            leave=self.leave | other.leave,
            merge=self.merge | other.merge,
            change=self.change | other.change,
            early_career=self.early_career | other.early_career,
            tasks_opened=self.tasks_opened + other.tasks_opened,
            tasks_closed=self.tasks_closed + other.tasks_closed,
        )

    def apart_from(self, tasks: Collection[ReviewTask]) -> "Impact":
        """Without the tasks that were being answered, whose own fate is told separately."""
        return replace(
            self,
            tasks_opened=[task for task in self.tasks_opened if task not in tasks],
            tasks_closed=[task for task in self.tasks_closed if task not in tasks],
        )


class Meter:
    """Notes how each job and task stood when the change first touched it.

    A job is read as it is announced, inside the change's transaction, so no projector can have published it yet.
    """

    def __init__(self) -> None:
        unpublished = Source.objects.exclude(publish_until__gt=timezone.now())
        self.forbidden = set(unpublished.values_list("pk", flat=True))
        self.job_ids: set[UUID] = set()
        self.before: dict[UUID, Listed] = {}
        self.task_was_open: dict[int, bool] = {}

    def note_jobs(self, job_ids: Collection[UUID], source_ids: Collection[int]) -> None:
        of_sources = Member.objects.filter(occurrence__source__any=source_ids).values_list("job", flat=True)
        new = {*job_ids, *(of_sources if source_ids else ())} - self.job_ids
        if new:
            self.job_ids |= new
            self.before |= listed_now(new, self.forbidden)

    def note_task(self, task_id: int, was_open: bool) -> None:
        self.task_was_open.setdefault(task_id, was_open)

    def impact(self) -> Impact:
        now = timezone.now()
        before = self.before
        after = listed_next(self.job_ids, now) if self.job_ids else {}
        gone = before.keys() - after.keys()
        successions = Job.objects.filter(pk__any=gone).values_list("pk", "merged_into")
        survivors = {job_id: survivor for job_id, survivor in successions if survivor}
        listed_survivors = listed_next(set(survivors.values()), now) if survivors else {}
        merged = {job_id for job_id, survivor in survivors.items() if survivor in listed_survivors}
        tasks = ReviewTask.objects.filter(pk__any=self.task_was_open).select_related("source").order_by("pk")
        return Impact(
            appear=after.keys() - before.keys(),
            leave=gone - merged,
            merge=merged,
            change={job_id for job_id in before.keys() & after.keys() if before[job_id] != after[job_id]},
            early_career={job_id for job_id, job in (before | after).items() if job.level in EARLY_CAREER},
            tasks_opened=[task for task in tasks if not task.closed_at and not self.task_was_open[task.pk]],
            tasks_closed=[task for task in tasks if task.closed_at and self.task_was_open[task.pk]],
        )


@contextmanager
def metering() -> Iterator[Meter]:
    """Watch what this thread changes. Meters can be nested, and each sees everything inside it."""
    meter = Meter()
    with outbox.LISTENERS.adding(meter.note_jobs), records.LISTENERS.adding(meter.note_task):
        yield meter


def measure(change: Callable[[], Result]) -> tuple[Result, Impact]:
    """Make the change for real."""
    with metering() as meter:
        result = change()
    return result, meter.impact()


def preview(change: Callable[[], Result]) -> tuple[Result, Impact]:
    """Make the change and roll it back. It must do nothing but write to the database: no scan, and no request."""
    try:
        with transaction.atomic(), outbox.recording():
            run("SELECT set_config('lock_timeout', %s, true)", [PREVIEW_LOCK_WAIT])
            measured = measure(change)
            transaction.set_rollback(True)
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
            raise Refusal("A scan is writing to this employer's jobs just now. Try again in a moment.") from error
        raise
    return measured
