"""Answers to the task about sources that do not work."""

from msgspec import Struct

from ladder.answers.answer import Answer, LockedTask
from ladder.answers.moving import MOVE
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from ladder.reviews.unreachable import RECOVERED, unreachable
from scans import decisions
from sources.errors import Refusal
from sources.models import Source


class SourcesEffect(Struct):
    sources: list[int]  # Those of the task's sources that were retired or kept.


def still_unreachable(locked: LockedTask) -> list[Source]:
    source_ids = [source.pk for source in locked.sources]
    found = set(unreachable(locked.now).filter(pk__any=source_ids).values_list("pk", flat=True))
    if not found:
        raise Refusal(f"Nothing was changed. {RECOVERED}")
    return [source for source in locked.sources if source.pk in found]


def affected_by(locked: LockedTask, decision: ReviewDecision) -> list[Source]:
    named = set(decision.effect_as(SourcesEffect).sources)
    return [source for source in locked.sources if source.pk in named]


def retire(locked: LockedTask) -> Outcome:
    sources = still_unreachable(locked)
    expired: set[int] = set()
    for source in sources:
        expired |= decisions.retire(source, locked.by, locked.now)
    locked.changed |= expired
    effect = SourcesEffect([source.pk for source in sources])
    return Outcome(f"Retired {len(sources)} source(s), and expired {len(expired)} posting(s).", effect)


def undo_retire(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    sources = [source for source in affected_by(locked, decision) if source.status == Source.Status.RETIRED]
    reopened: set[int] = set()
    for source in sources:
        reopened |= decisions.resume(source, locked.by, locked.now)
    locked.changed |= reopened
    return Outcome(f"Resumed {len(sources)} source(s), and reopened {len(reopened)} posting(s).")


def keep(locked: LockedTask) -> Outcome:
    source_ids = [source.pk for source in still_unreachable(locked)]
    Source.objects.filter(pk__any=source_ids).update(kept_unreachable=True)
    return Outcome(f"Kept {len(source_ids)} source(s).", SourcesEffect(source_ids))


def undo_keep(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    source_ids = decision.effect_as(SourcesEffect).sources
    count = Source.objects.filter(pk__any=source_ids).update(kept_unreachable=False)
    return Outcome(f"{count} source(s) wait for a decision again.")


ANSWERS = {
    "retire": Answer("Retire", "Stops scanning, and expires the open postings now.", retire, undo_retire),
    "keep": Answer(
        "Keep trying",
        "Tries once a day, and asks again only if it works and then stops. The age backstop still applies.",
        keep,
        undo_keep,
    ),
    "move": MOVE,
}
