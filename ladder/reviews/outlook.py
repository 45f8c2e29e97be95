"""What will happen to held postings if nobody answers their task, in words."""

from scans import held_checks
from scans.followup.asking import can_ask
from scans.models import HeldCheck, Hold
from sources.models import Source

Answer = HeldCheck.Answer
RULE = f"at {held_checks.CHECKS_TO_EXPIRE} checks over {held_checks.SPAN_TO_EXPIRE.days} days"


def outlook(source: Source, hold: Hold) -> list[str]:
    """A sentence for each group of the held postings."""
    answers = dict(held_checks.checks_of(source).values_list("occurrence", "answer"))
    groups: dict[str, int] = {}
    for pk in hold.held:
        words = fate(source, answers.get(pk), is_kept=pk in hold.kept)
        groups[words] = groups.get(words, 0) + 1
    return [f"{count} {words}" for words, count in groups.items()]


def fate(source: Source, answer: str | None, *, is_kept: bool) -> str:
    if answer == Answer.STILL_THERE:
        return "still there, says the vendor. They stay open while it says so, unless a person confirms."
    if is_kept:
        return "kept or reopened by a person. They stay open until a person confirms, or the age backstop takes them."
    if not source.is_enabled:
        return "not checked, because the source is not scanned. They wait for a person or the age backstop."
    if answer in held_checks.CALLED_GONE:
        return f"{answer}, says the vendor. Each closes by itself once it has said so {RULE}."
    if answer == Answer.UNCONFIRMED:
        return "called gone, but the vendor showed no live posting either. They wait for a person or the age backstop."
    if can_ask(source):
        return f"without an answer yet. Scans ask for each, and it closes once the vendor has called it gone {RULE}."
    return "not checked, because this vendor cannot be asked for one. They wait for a person or the age backstop."
