"""Keeping a company's duplicate tasks in step with what matching suspects. The caller holds its lock."""

from datetime import datetime

from identity.suspicion import Suspicion
from ladder.reviews import records
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence

KIND = ReviewTask.Kind.DUPLICATE_SUSPECTED


def open_tasks(company_id: int) -> list[ReviewTask]:
    return list(ReviewTask.objects.open().filter(kind=KIND, source__company=company_id))


def sync(asked: list[ReviewTask], suspicions: list[Suspicion], now: datetime) -> None:
    """`suspicions` must have been found among postings that include those of every task in `asked`."""
    tasks = {task.cause: task for task in asked}
    groups = {f"duplicate:{one.occurrence_ids[0]}": one for one in suspicions}
    gone = [task for cause, task in tasks.items() if cause not in groups]
    records.close_tasks(gone, "The postings have merged, changed or left.", now)
    stale = {
        cause: one
        for cause, one in groups.items()
        if cause not in tasks or tasks[cause].evidence["occurrences"] != one.occurrence_ids
    }
    if not stale:
        return
    firsts = Occurrence.objects.filter(pk__any=[one.occurrence_ids[0] for one in stale.values()])
    about = {
        pk: (source_id, title) for pk, source_id, title in firsts.values_list("pk", "source", "member__job__title")
    }
    drafts = []
    for cause, one in stale.items():
        task = tasks.get(cause) or ReviewTask(kind=KIND, cause=cause, opened_at=now)
        task.source_id, title = about[one.occurrence_ids[0]]
        task.summary = f'"{title}": {len(one.occurrence_ids)} jobs {one.why}.'
        task.evidence = {"occurrences": one.occurrence_ids}
        drafts.append(task)
    records.save_all(drafts)
