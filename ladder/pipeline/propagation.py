"""Carrying a change of postings through to identity, jobs, the outbox and duplicate tasks.

The caller holds the company's lock.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

from identity import ledger, signatures
from identity.matching import match
from jobs.canonical import refresh_jobs
from jobs.observations import Observation, observe
from ladder.pipeline import deferral
from ladder.reviews import duplicates
from ladder.reviews.sync import sync_tasks
from scans.commit import Effects
from sources.models import Source


def register_occurrences(
    changed: Collection[int], now: datetime, descriptions: Mapping[int, str] = {}, others: Collection[int] = ()
) -> tuple[dict[int, Observation], set[int]]:
    """Compute each posting's match keys and give it a job. Returns the postings by id, and their old and new titles.

    The titles of the `others` are looked up with them.
    """
    observed = {pk: one for pk, one in observe(changed, descriptions).items() if one.posting.title}
    new = ledger.give_jobs(observed, now)
    titles = signatures.titles_of({*changed, *others} - new)
    return observed, titles | signatures.store_signatures(observed.values())


def propagate_changes(
    company_id: int,
    changed: Collection[int],
    now: datetime,
    *,
    missing_or_back: Collection[int] = (),
    deferred: Collection[int] = (),
    to_complete: Collection[int] = (),
    no_news: Collection[int] = (),
    descriptions: Mapping[int, str] = {},
    by_employer: bool = False,
    only_regrouped: bool = False,
) -> None:
    """Match and rewrite the jobs of the `changed` postings, which have new facts or have closed or reopened.

    Those in `missing_or_back` only gained or lost their strikes, which can make another posting their repost.
    Those in `deferred` have changed and still have no job. Those in `to_complete` are to get one, if they have none.
    The jobs of those in `no_news` are new, but would have been stored long since if they had not been deferred.
    With `only_regrouped` no posting has new match keys, so the tasks that no present key leads to are left alone.
    """
    if not (changed or missing_or_back or deferred or to_complete):
        return
    observed, titles = register_occurrences(changed, now, descriptions, missing_or_back)
    needed = deferral.needed_for_matching(company_id, {*changed, *missing_or_back, *deferred}, titles)
    if needed := {*needed, *to_complete}:
        let_in = deferral.admitted().filter(occurrence__any=needed).values_list("occurrence", flat=True)
        no_news = {*no_news, *let_in}
        completed = deferral.complete(needed)
        also_observed, their_titles = register_occurrences(completed, now)
        changed = {*changed, *completed}
        observed |= also_observed
        titles |= their_titles
    if not titles:
        return
    asked = duplicates.open_tasks_around(company_id, changed) if only_regrouped else duplicates.open_tasks(company_id)
    if others := duplicates.occurrences_in(asked):
        titles |= signatures.titles_of(others)
    matching = match(company_id, titles, now)
    refresh_jobs({*changed, *matching.regrouped}, now, observed, by_employer=by_employer, no_news=no_news)
    duplicates.sync(asked, matching.suspicions, now)


def after_commit(source: Source, effects: Effects, now: datetime) -> None:
    """Carry a change of postings through to identity, jobs, the outbox and review tasks."""
    by_employer = source.renewed_with == source.versions  # Otherwise it may be new rules that change a job.
    propagate_changes(
        source.company_id,
        effects.touched - effects.deferred,
        now,
        missing_or_back=effects.missing_or_back,
        deferred=effects.deferred,
        to_complete=effects.held,
        no_news=deferral.let_in_already(effects.completed) if by_employer else effects.completed,
        descriptions=effects.descriptions,
        by_employer=by_employer,
    )
    if effects.concerns_review:
        sync_tasks(source, now)
