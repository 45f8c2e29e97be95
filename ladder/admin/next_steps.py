"""What to do next: with one source, and with an installation that publishes nothing yet."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from api.models import SiteSettings
from api.search.publication import listing
from jobs.models import Job
from jobs.scope import stored_scope
from ladder.admin.base import list_of, page_of
from ladder.admin.source_actions import PAUSED_LIST
from ladder.monitoring.source_errors import present_error
from ladder.pipeline import moves
from ladder.reviews.models import ReviewTask
from scans.claim import FETCHING_IS_OFF, fetching_is_on
from sources.adapters.listed import LIST
from sources.models import ListedJob, Source


class Step(NamedTuple):
    words: str
    action: str = ""  # The admin action that takes it, if one does.
    url: str = ""
    label: str = ""  # Of the link to `url`.


PERMISSION_STEPS = {
    "unapproved": Step("Nothing is fetched or published until an operator approves this source.", "approve"),
    "revoked": Step("Its approval was revoked, so nothing is fetched or published.", "approve"),
    "lapsed": Step("Its approval has lapsed, and an operator must renew it.", "renew"),
}
SEEING = Step("See its jobs on the public site, which the source’s page then links to.")


def next_step(source: Any, now: datetime) -> Step:
    """`source` comes from `with_causes`."""
    if move := moves.current_move(source):
        return Step(f"The employer has moved to {move.new}.", url=page_of(move.new), label="Open that source")
    if source.is_list and source.status == Source.Status.PAUSED:
        return Step(f"It is paused. {PAUSED_LIST}", "resume")
    if not source.is_enabled:
        return Step(f"It is {source.status}, so it is not scanned.", "resume")
    if step := PERMISSION_STEPS.get(source.restriction):
        return step
    if source.is_list:
        jobs = list_of(ListedJob, source=source.pk, show="all")
        return Step("It holds jobs from staff or a list, so it is not scanned.", url=jobs, label="See those jobs")
    if not fetching_is_on():
        return Step(FETCHING_IS_OFF)
    if task := ReviewTask.objects.open().filter(source=source).first():
        return Step("A review task about it waits for an answer.", url=page_of(task), label="Open the task")
    return scanning_step(source, now)


def scanning_step(source: Any, now: datetime) -> Step:
    if source.scan_requested_at or (source.lease_until and source.lease_until > now):
        return Step("A scan is under way, or first in line.", "scan", page_of(source), "Look again")
    if error := present_error(source, now):
        return Step(error, "exempt" if source.last_reason == "robots" else "scan")
    if not source.has_sightings:
        return Step("It is approved. Scan it to fetch its jobs.", "scan")
    if not source.may("publish", now):
        return Step("It is scanned, but its approval does not allow publishing.", "approve")
    return publishing_step(source, now)


def publishing_step(source: Source, now: datetime) -> Step:
    """For a source that has jobs and may publish them."""
    scope = stored_scope().query
    if listing(now).filter(company=source.company_id, source_ids__contains=[source.pk]).exists():
        words = "Its jobs are published, if they are within the site’s scope." if scope else "Its jobs are published."
        return Step(words, "scan", reverse("company", args=[source.company.slug]), "See them on the site")
    words = "None of its jobs is on the public site now."
    if scope:
        return Step(f"{words} The site’s scope is {scope}.", "scan", list_of(SiteSettings), "See the scope")
    return Step(words, "scan", list_of(Job, company=source.company_id), "See the company’s jobs")


def first_steps(now: datetime) -> list[dict[str, Any]]:
    """The way to the first published job, or nothing once there is one. Only the step that is next has a link."""
    if listing(now).exists():
        return []
    enabled = Source.objects.enabled().order_by("pk")
    first = enabled.first()
    allowed = enabled.allowed_to("fetch", now).allowed_to("publish", now)
    approved = allowed.first()
    scanned = allowed.exclude(last_success_at=None).first()
    add = Step(
        "An operator adds an employer’s job board.", url=reverse("admin:sources_source_add"), label="Add a source"
    )
    steps = [
        (add, first is not None),
        (step_for(first, "An operator reads the site’s terms, and approves the source."), approved is not None),
        *([] if fetching_is_on() else [(Step(FETCHING_IS_OFF), False)]),
        (step_for(approved, "Scan it."), scanned is not None),
        (publishing_step(scanned, now) if scanned else SEEING, False),
    ]
    current = next(step for step, is_done in steps if not is_done)
    return [{"step": step, "is_done": is_done, "is_next": step is current} for step, is_done in steps]


def step_for(source: Source | None, words: str) -> Step:
    return Step(words, url=page_of(source) if source else list_of(Source), label=f"Open {source}")


def waiting_for_approval(sources: QuerySet[Source]) -> QuerySet[Source]:
    """Those about which nobody has decided. A list source without jobs needs no decision."""
    has_jobs = Exists(ListedJob.objects.current(timezone.now()).filter(source=OuterRef("pk")))
    return sources.filter(~Q(vendor=LIST) | has_jobs, status__in=Source.ENABLED, decisions=None)
