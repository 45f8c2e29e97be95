"""The task for a source that has stopped working, or for all of an import's sources that never worked."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from ladder.reviews import ledger
from ladder.reviews.actions import Action, Case
from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.moving import MOVE
from scans import decisions
from scans.models import Affected, Quarantine
from sources.errors import Refusal
from sources.locks import lock_name, lock_source
from sources.models import Source

KIND = ReviewTask.Kind.SOURCE_UNREACHABLE
AFTER = timedelta(days=3)
RECOVERED = "It works again, is no longer scanned, or has another task."


def unreachable(now: datetime) -> QuerySet[Source]:
    """Tried, and without a success for too long. An incident or a quarantine is a cause with its own task."""
    return (
        Source.objects.enabled()
        .alias(quiet_since=Coalesce("last_success_at", "created_at"))
        .filter(quiet_since__lt=now - AFTER, failing_since__isnull=False, kept_unreachable=False)
        .exclude(Exists(Affected.objects.still_bad().filter(source=OuterRef("pk"))))
        .exclude(Exists(Quarantine.objects.filter(source=OuterRef("pk"), asking=True)))
    )


def sync(source: Source, now: datetime) -> None:
    """The task of a source that once worked. The caller holds its company's lock."""
    cause = f"unreachable:{source.pk}"
    if source.last_success_at and source.failing_since and unreachable(now).filter(pk=source.pk).exists():
        summary = f"No successful scan since {source.last_success_at:%Y-%m-%d}. {source.last_error}"
        ledger.ask(KIND, cause, source, summary, {"sources": [source.pk]}, now)
    else:
        ledger.clear(cause, RECOVERED, now)


def review(now: datetime) -> None:
    """Open and close these tasks across the fleet."""
    tasks = ReviewTask.objects.open().filter(kind=KIND)
    asked = set(tasks.filter(cause__startswith="unreachable:").values_list("source", flat=True))
    stopped = set(unreachable(now).filter(last_success_at__isnull=False).values_list("pk", flat=True))
    for changed in Source.objects.filter(pk__any=asked ^ stopped):
        with lock_source(changed) as source:
            sync(source, now)
    with transaction.atomic():
        lock_name(KIND)
        review_imports(now)


def review_imports(now: datetime) -> None:
    """Sources that never worked share one task with the rest of their import. The caller holds the kind's lock."""
    imports = defaultdict(list)
    for source in unreachable(now).filter(last_success_at=None).order_by("pk"):
        imports[f"import:{source.created_at.isoformat()}"].append(source)
    for cause, sources in imports.items():
        first, alone = sources[0], len(sources) == 1
        summary = (
            f"It has never worked. {first.last_error}"
            if alone
            else f"{len(sources)} sources that were added on {first.created_at:%Y-%m-%d} have never worked."
        )
        ledger.ask(KIND, cause, first if alone else None, summary, {"sources": [one.pk for one in sources]}, now)
    for task in ReviewTask.objects.open().filter(cause__startswith="import:").exclude(cause__any=imports):
        ledger.clear(task.cause, RECOVERED, now)


def still_unreachable(case: Case) -> list[Source]:
    found = set(unreachable(case.now).filter(pk__any=[one.pk for one in case.sources]).values_list("pk", flat=True))
    if not found:
        raise Refusal(f"Nothing was changed. {RECOVERED}")
    return [source for source in case.sources if source.pk in found]


def affected_by(case: Case, decision: ReviewDecision) -> list[Source]:
    named = set(decision.effect["sources"])
    return [source for source in case.sources if source.pk in named]


def retire(case: Case) -> Outcome:
    sources = still_unreachable(case)
    expired = {pk for source in sources for pk in decisions.retire(source, case.by, case.now)}
    case.changed |= expired
    effect = {"sources": [source.pk for source in sources]}
    return Outcome(f"Retired {len(sources)} source(s), and expired {len(expired)} posting(s).", effect)


def undo_retire(case: Case, decision: ReviewDecision) -> Outcome:
    sources = [source for source in affected_by(case, decision) if source.status == Source.Status.RETIRED]
    reopened = {pk for source in sources for pk in decisions.resume(source, case.by, case.now)}
    case.changed |= reopened
    return Outcome(f"Resumed {len(sources)} source(s), and reopened {len(reopened)} posting(s).")


def keep(case: Case) -> Outcome:
    source_ids = [source.pk for source in still_unreachable(case)]
    Source.objects.filter(pk__any=source_ids).update(kept_unreachable=True)
    return Outcome(f"Kept {len(source_ids)} source(s).", {"sources": source_ids})


def undo_keep(case: Case, decision: ReviewDecision) -> Outcome:
    count = Source.objects.filter(pk__any=decision.effect["sources"]).update(kept_unreachable=False)
    return Outcome(f"{count} source(s) wait for a decision again.")


ACTIONS = {
    "retire": Action("Retire", "Stops scanning, and expires the open postings now.", retire, undo_retire),
    "keep": Action(
        "Keep trying",
        "Tries once a day, and asks again only if it works and then stops. The age backstop still applies.",
        keep,
        undo_keep,
    ),
    "move": MOVE,
}
