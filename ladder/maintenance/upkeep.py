"""Work that the passing of time makes due. Each step can run twice, or in two processes at once."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import OperationalError
from django.utils import timezone

from ladder.actions import on_scope
from ladder.maintenance import listed_companies, unanswered
from ladder.monitoring import hourly_counts
from ladder.pipeline import completing, deferral, incident_watch, listed, renewal
from ladder.pipeline.propagation import after_commit
from ladder.reviews import stakes, unreachable, visitors
from scans import backstop, incidents
from scans.commit import Effects
from sources.locks import lock_across_transactions, lock_company

COMPLETING = "Giving jobs to the postings that a wider scope lets in"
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
    with sweep.step("Reviewing holds and quarantines"):
        unanswered.ask_about_kept_holds()
        unanswered.confirm_agreed_holds()
        unanswered.accept_harmless_quarantines()
    with sweep.step("Joining listed jobs to their boards"):
        listed_companies.join_companies(timezone.now())
    with sweep.step("Reviewing unreachable sources"):
        unreachable.review(timezone.now())
    with sweep.step("Applying the scope to merged companies"):
        on_scope.follow_companies()
    with sweep.step("Reviewing visitors' messages"):
        visitors.close_settled(timezone.now())
    with sweep.step("Counting for the charts"):
        hourly_counts.update_counts()
    return sweep


def complete_admitted() -> Sweep:
    """Give jobs to the deferred postings that the scope now lets in. It can take minutes, so upkeep does not wait."""
    sweep = Sweep()
    with sweep.step(COMPLETING):
        for company_id in completing.companies_of(deferral.admitted()):
            with sweep.step(COMPLETING):
                completing.complete_in_company(company_id, deferral.admitted())
    return sweep


def renew_outdated(after_each: Callable[[], object] = lambda: None) -> Sweep:
    """Bring the jobs that an earlier version stored up to date, unless another process is doing that."""
    sweep = Sweep()
    with sweep.step("Renewing stored jobs"), lock_across_transactions("renewal", wait=False) as granted:
        for company_id in renewal.outdated_companies() if granted else ():
            with sweep.step(f"Renewing the stored jobs of company {company_id}"):
                renewal.renew_company(company_id)
            after_each()
    return sweep


def expire_stale(*, try_due_first: bool = False) -> Sweep:
    """Run the age backstop and close the listed jobs that have ended, one company to a transaction."""
    sweep = Sweep()
    with sweep.step("The age backstop"):
        for company_id in backstop.companies_to_sweep(timezone.now()):
            with sweep.step("The age backstop"):
                sweep.expired += sweep_company(company_id, try_due_first)
    with sweep.step("Updating listed jobs"):
        for source in listed.sources_due(timezone.now()):
            with sweep.step("Updating listed jobs"):
                sweep.expired += listed.update_source(source)
    return sweep


def sweep_company(company_id: int, try_due_first: bool) -> int:
    with lock_company(company_id) as sources:
        now = timezone.now()
        expired = backstop.expire_unseen(sources.values(), now, try_due_first=try_due_first)
        for source, ids in expired.items():
            after_commit(source, Effects(touched=ids, concerns_review=True), now)
    return sum(map(len, expired.values()))
