"""Answers to the task about sources that do not work."""

from msgspec import Struct

from ladder.answers.answer import Answer, Kind, LockedTask
from ladder.answers.moving import MOVE
from ladder.answers.remarks import still_listed_elsewhere
from ladder.pipeline import moves
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from ladder.reviews.unreachable import RECOVERED, unreachable
from scans import decisions
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted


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
    summary = f"Retired {named(sources)}, and expired {counted(len(expired), 'posting')}."
    return Outcome(summary, effect, still_listed_elsewhere(expired))


def named(sources: list[Source]) -> str:
    return sources[0].name if len(sources) == 1 else counted(len(sources), "source")


def undo_retire(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    sources = [source for source in affected_by(locked, decision) if source.status == Source.Status.RETIRED]
    if not sources:
        raise Refusal("There is nothing to undo. What this retired has been resumed since.")
    reopened: set[int] = set()
    for source in sources:
        require_no_later_retirement(source, decision)
        reopened |= decisions.resume(source, locked.by, locked.now)
    locked.changed |= reopened
    return Outcome(f"Resumed {named(sources)}, and reopened {counted(len(reopened), 'posting')}.")


def require_no_later_retirement(source: Source, decision: ReviewDecision) -> None:
    if move := moves.current_move(source):
        raise Refusal(f"Nothing was undone, because {source} has since moved to {move.new}. Undo that move first.")
    if later := decisions.retirement_records(source).filter(at__gt=decision.at).last():
        raise Refusal(f"Nothing was undone, because {later.by} has retired {source} again since. Resume it instead.")


def keep(locked: LockedTask) -> Outcome:
    sources = still_unreachable(locked)
    source_ids = [source.pk for source in sources]
    Source.objects.filter(pk__any=source_ids).update(kept_unreachable=True)
    return Outcome(f"Ladder keeps trying {named(sources)}.", SourcesEffect(source_ids))


def undo_keep(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    sources = [source for source in affected_by(locked, decision) if source.kept_unreachable]
    if not sources:
        raise Refusal("There is nothing to undo. What this kept has worked again since.")
    for source in sources:
        source.kept_unreachable = False
        source.save(update_fields=["kept_unreachable"])
    return Outcome(f"Withdrew the decision to keep trying {named(sources)}.")


ANSWERS = {
    "retire": Answer("Retire", "Stops scanning, and expires the open postings now.", retire, undo_retire),
    "keep": Answer(
        "Keep trying",
        "Tries once a day, and asks again only if it works and then stops. The age backstop still applies.",
        keep,
        undo_keep,
        undo_waits_for=(Kind.SOURCE_UNREACHABLE,),
    ),
    "move": MOVE,
}
