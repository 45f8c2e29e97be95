"""Carrying a change of postings through to identity, jobs, the outbox and duplicate tasks.

The caller holds the company's lock.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

from identity import ledger, signatures
from identity.matching import match
from jobs.canonical import refresh_jobs
from jobs.observations import Observation, observe
from ladder.reviews import duplicates
from ladder.reviews.sync import sync_tasks
from scans.commit import Effects
from sources.models import Source


def register_occurrences(
    changed: Collection[int], now: datetime, descriptions: Mapping[int, str] = {}
) -> tuple[dict[int, Observation], set[int]]:
    """Compute each posting's match keys and give it a job. Returns the postings by id, and their old and new titles."""
    observed = {pk: one for pk, one in observe(changed, descriptions).items() if one.posting.title}
    titles = signatures.titles_of(changed)
    titles |= signatures.store_signatures(observed.values())
    ledger.give_jobs(observed, now)
    return observed, titles


def propagate_changes(
    company_id: int,
    changed: Collection[int],
    now: datetime,
    *,
    missing_or_back: Collection[int] = (),
    descriptions: Mapping[int, str] = {},
    by_employer: bool = False,
    only_regrouped: bool = False,
) -> None:
    """Match and rewrite the jobs of the `changed` postings, which have new facts or have closed or reopened.

    Those in `missing_or_back` only gained or lost their strikes, which can make another posting their repost.
    With `only_regrouped` no posting has new match keys, so the tasks that no present key leads to are left alone.
    """
    if not changed and not missing_or_back:
        return
    observed, titles = register_occurrences(changed, now, descriptions) if changed else ({}, set())
    asked = duplicates.open_tasks_around(company_id, changed) if only_regrouped else duplicates.open_tasks(company_id)
    if others := {*missing_or_back, *duplicates.occurrences_in(asked)}:
        titles |= signatures.titles_of(others)
    matching = match(company_id, titles, now)
    refresh_jobs({*changed, *matching.regrouped}, now, observed, by_employer=by_employer)
    duplicates.sync(asked, matching.suspicions, now)


def after_commit(source: Source, effects: Effects, now: datetime) -> None:
    """Carry a change of postings through to identity, jobs, the outbox and review tasks."""
    propagate_changes(
        source.company_id,
        effects.touched,
        now,
        missing_or_back=effects.missing_or_back,
        descriptions=effects.descriptions,
        by_employer=source.renewed_with == source.versions,  # Otherwise it may be new rules that change a job.
    )
    if effects.concerns_review:
        sync_tasks(source, now)
