"""Work that the passing of time makes due. Each step can run twice, or in two processes at once."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError
from django.db.models import F
from django.utils import timezone

from ladder.answers import decide
from ladder.monitoring import hourly_counts
from ladder.pipeline import incident_watch
from ladder.pipeline.propagation import after_commit
from ladder.reviews import stakes, unreachable
from ladder.reviews.models import ReviewTask
from ladder.reviews.records import LADDER
from ladder.reviews.sync import sync_tasks
from scans import backstop, holds, incidents, source_status
from scans.commit import Effects
from scans.models import Hold
from sources.errors import Refusal
from sources.locks import lock_company, lock_source

log = logging.getLogger(__name__)


@dataclass
class Sweep:
    expired: int = 0
    errors: list[str] = field(default_factory=list)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """An error in one step is reported, and stops no other."""
        try:
            yield
        except Exception as error:
            log.error("%s failed", name, exc_info=not isinstance(error, OperationalError))
            self.errors.append(" ".join(f"{name} failed: {type(error).__name__}: {error}".split()))


def run_upkeep(*, try_due_first: bool) -> Sweep:
    sweep = expire_stale(try_due_first=try_due_first)
    with sweep.step("Watching for vendor incidents"):
        for vendor in sorted(incidents.vendors_to_watch(timezone.now())):
            incident_watch.watch(vendor)
        stakes.update_incident_stakes()
    with sweep.step("Reviewing holds"):
        ask_about_kept_holds()
        confirm_agreed_holds()
    with sweep.step("Reviewing unreachable sources"):
        unreachable.review(timezone.now())
    with sweep.step("Counting for the charts"):
        hourly_counts.update_counts()
    return sweep


def expire_stale(*, try_due_first: bool = False) -> Sweep:
    """Run the age backstop, one company to a transaction."""
    sweep = Sweep()
    with sweep.step("The age backstop"):
        for company_id in backstop.companies_to_sweep(timezone.now()):
            with sweep.step("The age backstop"):
                sweep.expired += sweep_company(company_id, try_due_first)
    return sweep


def sweep_company(company_id: int, try_due_first: bool) -> int:
    with lock_company(company_id) as sources:
        now = timezone.now()
        expired = backstop.expire_unseen(sources.values(), now, try_due_first=try_due_first)
        for source, ids in expired.items():
            after_commit(source, Effects(touched=ids, concerns_review=True), now)
    return sum(map(len, expired.values()))


def ask_about_kept_holds() -> None:
    """A reviewer who kept missing postings open is asked again when that decision runs out."""
    now = timezone.now()
    for kept in Hold.objects.filter(ended_at=None, needs_review=False, kept_until__lte=now).select_related("source"):
        with lock_source(kept.source) as source:
            hold = holds.current_hold(source)
            if hold and hold.kept_until and hold.kept_until <= now:
                source_status.set_needs_review(source, hold, needs_review=True)
                sync_tasks(source, now)


def confirm_agreed_holds() -> None:
    """For an operator with no reviewers: confirm holds on which complete scans have agreed for long enough."""
    hours = settings.LADDER_HOLD_CONFIRM_HOURS
    if hours is None:
        return
    # Time counts up to the last complete scan, so a board that has stopped answering confirms nothing.
    agreed = Hold.objects.filter(
        ended_at=None, kept_until=None, source__sighted_at__gt=F("changed_at") + timedelta(hours=hours)
    )
    tasks = ReviewTask.objects.open().filter(kind=ReviewTask.Kind.MASS_EXPIRY_SUSPECTED)
    for task in tasks.filter(source__in=agreed.values("source")):
        with suppress(Refusal):  # A person or a newer scan came first.
            note = f"Complete scans agreed for {hours:g} hour(s)."
            decide.resolve(task.pk, "confirm", by=LADDER, note=note, shown=decide.fingerprint(task))
