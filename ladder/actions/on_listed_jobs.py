"""What staff do to single listed jobs, and undoing any change of a list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from jobs.models import Job
from ladder.actions import listing
from ladder.actions.on_jobs import find_member
from ladder.monitoring.explanation import why_unpublished
from ladder.pipeline.listed import listed_jobs_of, postings_of, update_postings
from sources.adapters.listed import JobDetails
from sources.errors import Refusal
from sources.facts.level import EARLY_CAREER
from sources.models import JobList, ListChange, ListedJob, Source
from sources.models.lists import DEFAULT_LIFE
from sources.policy import Signing
from sources.source_list.job_values import read_details, written_form
from sources.source_list.jobs import job_key

State = ListedJob.State


@dataclass(frozen=True)
class Changed:
    job: ListedJob
    change: ListChange

    @property
    def public_id(self) -> str | None:
        found = postings_of(ListedJob.objects.filter(pk=self.job.pk)).values_list("member__job", flat=True).first()
        return str(found) if found else None

    @property
    def waits_for(self) -> Source | None:
        """Its source, if that keeps it from being published."""
        is_listed = self.job.status(timezone.now()) == State.LISTED
        return next(iter(listing.unpublished([self.job.source_id], timezone.now())), None) if is_listed else None

    def in_words(self) -> str:
        words = [self.change.summary]
        if source := self.waits_for:
            words.append(
                f"It is not published until an operator {'approves' if source.is_enabled else 'resumes'} {source}."
            )
        active = postings_of(ListedJob.objects.filter(pk=self.job.pk)).filter(status="active")
        public = Job.objects.filter(pk__in=active.values("member__job")).first()
        if public and not source and (reason := why_unpublished(public, [Source.objects.get(pk=self.job.source_id)])):
            words.append(reason)
        elif public and public.level not in EARLY_CAREER:
            words.append("It does not read as early-career, so the site shows it only among all levels.")
        return " ".join(words)


def add_job(written: Mapping[str, str], by: str, note: str = "", approval: Signing | None = None) -> Changed:
    details = read_details(written)
    with transaction.atomic():
        listing.lock_lists()
        now = timezone.now()
        job_list, _ = JobList.objects.get_or_create(name=JobList.BY_HAND_NAME, kind=JobList.Kind.BY_HAND)
        sources = listing.ListSources(job_list, [details.url], now)
        source = sources.source_for(details)
        others = list(source.listed_jobs.all())
        job = next((other for other in others if job_key(other.details)[1:] == job_key(details)[1:]), None)
        if job and job.status(now) == State.LISTED:
            raise Refusal("This job is listed already. Edit it instead.", command="job edit JOB_ID")
        before = {job.pk: listing.columns_of(job)} if job else {}
        key = listing.new_key(details, {other.key for other in others})
        job = job or ListedJob(job_list=job_list, source=source, key=key, is_news=True)
        job.state = State.LISTED
        job.listed_at = now
        fill_in(job, details, sources, by, now)
        changed = save(job, before, f"Listed {job} until {job.last_day}.", by, note, approval)
    update_postings([source.pk])
    return changed


def fill_in(job: ListedJob, details: JobDetails, sources: listing.ListSources, by: str, now: datetime) -> None:
    job.set_details(details)
    job.board = sources.board_key(details.url)
    job.origin = f"Entered by {by}"
    job.is_edited = True
    if job.ends_at <= now:
        raise Refusal(f"Its last day, {job.last_day}, has passed. Give a later end date.")


def save(
    job: ListedJob, before: dict[int, dict[str, object]], summary: str, by: str, note: str, approval: Signing | None
) -> Changed:
    now = timezone.now()
    if approval:
        listing.permit([job.source_id], approval, until=job.ends_at)
    listing.save_jobs([job], by, now)
    return Changed(job, listing.record_change([job], before, summary, by, note, now))


def find_listed(job_id: str) -> ListedJob:
    """By its public id. Of a job that is on several lists, the one that staff entered or else the oldest."""
    jobs = listed_jobs_of(find_member(job_id).job_id).order_by("-is_edited", "pk")
    if job := jobs.current(timezone.now()).first() or jobs.first():
        return job
    raise Refusal("This job was read from a board. Correct or hide it instead.", command="job set JOB_ID FIELD VALUE")


def change_job(
    job: ListedJob, alter: Callable[[ListedJob, datetime], str], by: str, note: str, approval: Signing | None = None
) -> Changed:
    """`alter` sets the job's columns, and returns the sentence that says so."""
    with transaction.atomic():
        listing.lock_lists()
        job = ListedJob.objects.select_related("job_list").get(pk=job.pk)
        before = {job.pk: listing.columns_of(job)}
        former_source_id = job.source_id
        changed = save(job, before, alter(job, timezone.now()), by, note, approval)
    update_postings({former_source_id, job.source_id})
    return changed


def edit_job(
    job: ListedJob, written: Mapping[str, str], by: str, note: str = "", approval: Signing | None = None
) -> Changed:
    """Fields that are not in `written` stay as they are."""

    def alter(job: ListedJob, now: datetime) -> str:
        was = job.details
        details = read_details(written_form(was) | dict(written))
        if details == was:
            raise Refusal("Nothing was changed, because the job has these details already.")
        sources = listing.ListSources(job.job_list, [details.url], now)
        if details.company != was.company:
            job.source = sources.source_for(details)
            if job.source.listed_jobs.filter(key=job.key).exclude(pk=job.pk).exists():
                raise Refusal(f"{details.company} has this job already.")
        fill_in(job, details, sources, by, now)
        ending = f"Its last day is {job.last_day}." if job.state == State.LISTED else "It stays off the site."
        return f"Edited {job}. {ending}"

    return change_job(job, alter, by, note, approval)


def remove_job(job: ListedJob, by: str, note: str = "") -> Changed:
    def alter(job: ListedJob, now: datetime) -> str:
        if job.state == State.REMOVED:
            raise Refusal("This job has been removed already.")
        job.state = State.REMOVED
        job.is_held = False
        return f"Removed {job}."

    return change_job(job, alter, by, note)


def restore_job(job: ListedJob, by: str, note: str = "") -> Changed:
    def alter(job: ListedJob, now: datetime) -> str:
        if job.status(now) == State.LISTED:
            raise Refusal("This job is listed already.")
        details = job.details
        if job.ends_at <= now and not (details.until or details.deadline):
            job.listed_at = now
            job.ends_at = now + DEFAULT_LIFE
        if job.ends_at <= now:
            raise Refusal(f"Its last day, {job.last_day}, has passed. Edit it to give a later end date.")
        job.state = State.LISTED
        job.is_edited = True
        return f"Listed {job} again, until {job.last_day}."

    return change_job(job, alter, by, note)


def later_change(change: ListChange) -> ListChange | None:
    """The newest one that builds on this one."""
    later = ListChange.objects.filter(pk__gt=change.pk, undone_at=None, jobs__changes=change)
    return later.order_by("pk").last()


def revert(change_id: int, by: str) -> str:
    """Put the jobs of one change back as they were before it."""
    with transaction.atomic():
        listing.lock_lists()
        now = timezone.now()
        change = ListChange.objects.filter(pk=change_id).first() if change_id < 2**63 else None
        if change is None:
            raise Refusal(f"There is no change {change_id}.")
        if change.undone_at:
            raise Refusal(f"{change} has been undone already, by {change.undone_by}.")
        if later := later_change(change):
            raise Refusal(f"{later} came after it. Undo that first.", command=f"job revert {later.pk}")
        jobs = list(change.jobs.all())
        source_ids = {job.source_id for job in jobs}
        for job in jobs:
            put_back(job, change.before.get(str(job.pk)))
        listing.save_jobs(jobs, by, now)
        change.undone_by = by
        change.undone_at = now
        change.save()
    update_postings(source_ids | {job.source_id for job in jobs})
    return f"{change} is undone."


def put_back(job: ListedJob, columns: dict[str, str] | None) -> None:
    """A job that the change added is dropped, so that adding it again brings it back."""
    for name, value in (columns or {"state": State.DROPPED}).items():
        setattr(job, name, parse_datetime(value) if name.endswith("_at") else value)
