"""Changing the scope, and saying what that will do and what it did."""

import math
import time
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max
from django.http import QueryDict
from django.utils import timezone

from jobs import projector, rescoping
from jobs.models import Change, Scope
from jobs.rescoping import Forecast
from jobs.scope import stored_scope
from ladder.pipeline import completing, deferral
from sources.locks import lock_name
from sources.plurals import counted


@dataclass(frozen=True)
class Outcome:
    left: int
    appeared: int
    waiting: int  # Jobs that the projector has yet to try against the new scope.


def change_scope(scope: Scope, *, seconds: float = math.inf) -> Outcome:
    """Jobs leave at once. Those that it lets in are published for so many seconds, and the rest by the scheduler."""
    with transaction.atomic():
        left = rescoping.set_scope(scope)
        newest = Change.objects.aggregate(newest=Max("pk", default=0))["newest"]
    deadline = time.monotonic() + seconds
    companies = completing.companies_of(deferral.admitted())
    while time.monotonic() < deadline:
        if not projector.project_batch(timezone.now(), wait=True):
            if not companies:
                break
            completing.complete_in_company(companies.pop(), deferral.admitted())
    appeared = Change.objects.filter(pk__gt=newest, backfill=True).count()
    return Outcome(left, appeared, still_to_try())


def still_to_try() -> int:
    return rescoping.still_to_try() + deferral.admitted().count()


def follow_companies() -> None:
    """When companies merge or part, a slug in the scope comes to mean other jobs, though those have not changed."""
    if not has_other_companies(stored_scope()):
        return
    with transaction.atomic():
        lock_name("projector")
        scope = stored_scope()  # An operator may just have set another.
        scope.company_ids = companies_of(scope)
        rescoping.set_scope(scope)


def has_other_companies(scope: Scope) -> bool:
    return bool(scope.company_ids) and scope.company_ids != companies_of(scope)


def companies_of(scope: Scope) -> list[int]:
    from api.search.lasting import company_ids_in  # Slow to import, and few scopes name a company.

    return company_ids_in(QueryDict(scope.query))


def forecast_in_words(forecast: Forecast) -> str:
    at_least = "At least " if forecast.untried else ""
    sentences = [
        f"{counted(forecast.leaving, 'open job')} will leave the public site, and {forecast.staying:,} will stay.",
        f"{at_least}{forecast.appearing:,} will appear.",
    ]
    if forecast.untried:
        sentences.append(f"Up to {forecast.untried:,} more may appear, which this preview has not tried.")
    if forecast.appearing or forecast.untried:
        sentences.append("None is announced as new.")
    if forecast.leaving:
        sentences.append("Nothing is deleted: a wider scope brings jobs back with their ids.")
    return " ".join(sentences)


def outcome_in_words(outcome: Outcome) -> str:
    words = f"{counted(outcome.left, 'open job')} left the public site, and {outcome.appeared:,} appeared."
    if outcome.waiting:
        return f"{words} The scheduler has yet to try {counted(outcome.waiting, 'job')} against the new scope."
    return words
