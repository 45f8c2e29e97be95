"""Boards whose names say that they are not meant for the public. Approving a whole list leaves them out."""

import re
from collections.abc import Iterable

from sources.models import PolicyDecision, Source

CLUE = re.compile(
    r"private(?!-?(?:equity|limited|ltd|bank|wealth|capital|client|credit|market|label))"
    r"|internal(?!-?(?:medicine|audit))"
    r"|referral|confidential|unlisted|hidden|restricted|privileged|non-?public|(?:invite|employees?)-?only"
)
# A name that only starts with a clue, such as `hiddenlayer`, is an employer's, unless one of these comes next.
AFTER_A_LEADING_CLUE = re.compile(r"s?(?:$|-|post|job|site|career|link|board)")
WORD_BREAK = re.compile(r"[\s_]+|(?<=[a-z])(?=[A-Z])")


def private_word(token: str) -> str:
    """The word by which a board's token looks private, if it has one."""
    for part in re.split(r"[./]", token):
        name = WORD_BREAK.sub("-", part).lower()
        for clue in CLUE.finditer(name):
            if clue.start() > 0 or AFTER_A_LEADING_CLUE.match(name, clue.end()):
                return clue[0]
    return ""


def waiting_for_own_decision(sources: Iterable[Source]) -> dict[int, str]:
    """Those that look private and that nobody has approved, by id. Each comes with a sentence that says so."""
    private = {source.pk: source for source in sources if private_word(source.token)}
    decisions = PolicyDecision.objects.not_superseded().filter(kind=PolicyDecision.Kind.ACQUISITION, allowed=True)
    approved = set(decisions.filter(source__any=private).values_list("source", flat=True)) if private else set()
    return {pk: explanation(source) for pk, source in private.items() if pk not in approved}


def explanation(source: Source) -> str:
    return f'{source.name} has "{private_word(source.token)}" in its name, so it waits for a decision of its own.'
