"""Keeping a company's duplicate tasks in step with what matching suspects. The caller holds its lock."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet

from identity import ledger, signatures
from identity.matching import block_and_neighbours
from identity.suspicion import Suspicion
from ladder.reviews import records
from ladder.reviews.evidence import DuplicateEvidence
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence
from sources.db.compiled import compiled

KIND = ReviewTask.Kind.DUPLICATE_SUSPECTED


@compiled
def open_tasks(company_id: int) -> QuerySet[ReviewTask]:
    return ReviewTask.objects.open().filter(kind=KIND, source__company=company_id)


def open_tasks_around(company_id: int, occurrence_ids: Collection[int]) -> list[ReviewTask]:
    """Those that a change to these postings can bear on: a chain of titles, evidence and merges leads to each."""
    reached = newest = set(occurrence_ids)
    titles: set[int] = set()
    while further := signatures.titles_of(newest) - titles:
        titles |= further
        _, neighbours = block_and_neighbours(company_id, further)
        newest = ledger.job_mates(neighbours)
        reached = reached | newest
    return list(ReviewTask.objects.open().filter(cause__any=[cause_of(pk) for pk in reached]))


def cause_of(oldest_id: int) -> str:
    return f"duplicate:{oldest_id}"


def occurrences_in(tasks: list[ReviewTask]) -> set[int]:
    return {pk for task in tasks for pk in task.evidence_as(DuplicateEvidence).occurrences}


def sync(tasks: list[ReviewTask], suspicions: list[Suspicion], now: datetime) -> None:
    """Give each suspicion a task, and close those of the company's open `tasks` that no longer have one.

    So the search that found `suspicions` must have covered the postings of every one of `tasks`.
    """
    unmatched = {task.cause: task for task in tasks}
    outdated = []
    for suspicion in suspicions:
        cause = cause_of(suspicion.occurrence_ids[0])
        task = unmatched.pop(cause, None)
        if task is None:
            outdated.append((ReviewTask(kind=KIND, cause=cause, opened_at=now), suspicion))
        elif task.evidence_as(DuplicateEvidence).occurrences != suspicion.occurrence_ids:
            outdated.append((task, suspicion))
    records.close_tasks(list(unmatched.values()), "The postings have merged, changed or left.", now)
    if outdated:
        save_tasks(outdated)


def save_tasks(pairs: list[tuple[ReviewTask, Suspicion]]) -> None:
    """Write each suspicion into its task, which takes the source and the title of the oldest posting."""
    oldest = Occurrence.objects.filter(pk__any=[suspicion.occurrence_ids[0] for _, suspicion in pairs])
    rows = oldest.values_list("pk", "source", "member__job__title")
    source_and_title = {pk: (source_id, title) for pk, source_id, title in rows}
    for task, suspicion in pairs:
        task.source_id, title = source_and_title[suspicion.occurrence_ids[0]]
        task.summary = f'"{title}": {len(suspicion.occurrence_ids)} jobs {suspicion.why}.'
        task.set_evidence(DuplicateEvidence(suspicion.occurrence_ids))
    records.save_all([task for task, _ in pairs])
