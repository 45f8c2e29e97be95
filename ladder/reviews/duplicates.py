"""Keeping a company's duplicate tasks in step with what matching suspects. The caller holds its lock."""

from datetime import datetime

from identity.suspicion import Suspicion
from ladder.reviews import records
from ladder.reviews.evidence import DuplicateEvidence
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence

KIND = ReviewTask.Kind.DUPLICATE_SUSPECTED


def open_tasks(company_id: int) -> list[ReviewTask]:
    return list(ReviewTask.objects.open().filter(kind=KIND, source__company=company_id))


def occurrences_in(tasks: list[ReviewTask]) -> set[int]:
    return {pk for task in tasks for pk in task.evidence_as(DuplicateEvidence).occurrences}


def sync(tasks: list[ReviewTask], suspicions: list[Suspicion], now: datetime) -> None:
    """Give each suspicion a task, and close those of the company's open `tasks` that no longer have one.

    So the search that found `suspicions` must have covered the postings of every one of `tasks`.
    """
    unmatched = {task.cause: task for task in tasks}
    outdated = []
    for suspicion in suspicions:
        cause = f"duplicate:{suspicion.occurrence_ids[0]}"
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
