"""Work that the passing of time makes due."""

import logging
from dataclasses import dataclass, field

from django.utils import timezone

from ladder.pipeline import catch_up
from ladder.reviews.sync import sync_tasks
from scans import backstop, decisions, holds
from scans.commit import Effects
from scans.models import Hold
from sources.locks import lock_company, lock_source

log = logging.getLogger(__name__)


@dataclass
class Sweep:
    expired: int = 0
    errors: list[str] = field(default_factory=list)


def expire_stale(*, try_due_first: bool = False) -> Sweep:
    """Run the age backstop, one company to a transaction. An error is reported, and undoes nothing else."""
    sweep = Sweep()
    try:
        company_ids = backstop.companies_to_sweep(timezone.now())
    except Exception as error:
        company_ids = []
        note_error(sweep, error)
    for company_id in company_ids:
        try:
            sweep.expired += sweep_company(company_id, try_due_first)
        except Exception as error:
            note_error(sweep, error)
    return sweep


def sweep_company(company_id: int, try_due_first: bool) -> int:
    with lock_company(company_id) as sources:
        now = timezone.now()
        expired = backstop.expire_unseen(sources.values(), now, try_due_first=try_due_first)
        for source, ids in expired.items():
            catch_up(source, Effects(touched=ids, concerns_review=True), now)
    return sum(map(len, expired.values()))


def note_error(sweep: Sweep, error: Exception) -> None:
    log.error("The age backstop failed", exc_info=error)
    sweep.errors.append(" ".join(f"The age backstop failed: {type(error).__name__}: {error}".split()))


def ask_about_kept_holds() -> None:
    """A reviewer who kept missing postings open is asked again when that decision runs out."""
    now = timezone.now()
    for kept in Hold.objects.standing().filter(asking=False, kept_until__lte=now).select_related("source"):
        with lock_source(kept.source) as source:
            hold = holds.standing_hold(source)
            if hold and hold.kept_until and hold.kept_until <= now:
                decisions.ask_again(source, hold)
                sync_tasks(source, now)
