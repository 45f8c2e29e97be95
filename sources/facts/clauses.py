"""Dividing a folded sentence into clauses, and telling what a negation in one of them covers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sources.facts.text import REMEMBERED, SURELY
from sources.facts.words import Substrings, pattern, word_set, words

AUXILIARY = (
    r"(?:is|are|was|were|will|would|can|cannot|could|do|does|must|may(?![/,]| ?[\d-]| to | through | or j| and j)"
    r"|might|should|shall|has|have|won|don|doesn|isn|aren"
    r"|ist|sind|wird|est|sont|es|son)"
)
SUBJECT = r"(?:we|you|it|they|there|wir|nous|vous)"
HAS_A_VERB = words(
    AUXILIARY,
    SUBJECT,
    r"required|needed|necessary|available|unavailable|provided|offered|preferred|possible|welcome",
    r"offers|provides|requires|sponsors|opens?|closes?|runs|starts|begins",
)
STARTS_WITH_A_VERB = pattern(rf"(?:{AUXILIARY}|offers|provides|requires|sponsors|closes?|runs|starts|begins)\b")
JUST_A_PARTICIPLE = pattern(r"(?:not )?(?:be |currently )?(?:required|needed|available|provided|offered|preferred)\b")
FIRST_AUXILIARY = words(AUXILIARY)
DEPENDS = pattern(r"(?:if|unless|should you|when|where|who|which|that|for (?:those|candidates|applicants))\b")

# A `firm` joint always parts two clauses. Any other does so only where each side has a verb of its own.
JOINT = pattern(
    r"[ ,;:](?=[ abhmpstw|-]|(?<=;))(?:(?<=;) ?(?P<semicolon>)"
    r"|(?:(?<=,) |(?<= ))(?P<firm>(?:but(?! not limited)|however,?|although|though|whereas|because|aber|mais|pero) )"
    r"|(?<=[,:]) (?P<mark>(?:and|so|as|since) )?"
    r"|(?<= )(?:(?P<word>(?:and|so|since|while|-|--|\||as(?= (?:we|only|this|it|the)\b)) )))"
)
CONTRAST = pattern(r"(?:and |just )?not (?!only|to mention|limited)")
ASIDE = pattern(r"[(\[]([^()\[\]]{0,200})[)\]]")
LIST_GOES_ON = words("or|nor|and")

ANSWER = pattern(
    r"[:?=-] ?(?:(?:unfortunately|sorry|sadly),? )?"
    rf"(?:(?P<yes>yes|y|true|oui|ja|si|{SURELY}(?=[.,!]|$))"
    rf"|(?:{SURELY} )?(?P<no>not?|n|none|false|non|nein))"
    r"(?P<alone>(?= ?(?:$|[.,;(]|- )))?(?![\w/'-])(?! ?(?:/|or )? ?(?:no|yes)\b)"
)
ASKS_YES_OR_NO = pattern(r"(?:\?|(?:required|available|eligible|offered|provided)(?: for [a-z ]{3,25})? ?:)$")

# The parts of a clause that only say when it holds, or for whom. A negation in them does not deny the clause.
SIDE_REMARK = pattern(
    r"\b(?:if|unless|should you|whether)\b[^,]*?(?:,|$|(?= (?:we|please)\b))",
    rf"\b(?:(?<!^)who|whose|that|which)\b(?: {AUXILIARY})?.*?(?=$| (?:{AUXILIARY}|need not)\b)",
    r"\b\w+n't (?:only|just|merely)\b",
    r"^\W*(?:don't|do not) (?:miss|wait|delay|forget)\b",
    r"\bnot (?:only|just|merely|limited to|to mention|(?:later|earlier|less|fewer|more) than|to exceed)\b",
)
NEGATED_VERB = words(
    r"not|(?:do|does|did|is|are|was|were|wo|ca|could|would|should|must|has|have)n't|cannot|never|unable|unwilling"
    r"|ineligible|unavailable|unnecessary|neither|nor|no longer|in no position",
    r"no (?:plans?|ability|capacity|intention|way)|under no|at no (?:time|point)|nicht|pas|no (?:se|podemos|ofrece\w*)",
)
MAY_BE_NEGATED = Substrings("not|no |nor|n't|never|unable|unwill|inelig|unavail|unnec|neither|nicht|pas ")
NEGATED_NOUN = words(r"no|without|w/o|zero|excluding|except|kein\w*|ohne|sans|aucune?|sin")
ENDS_A_NOUN = word_set(
    "is are will can we you with plus but at on to including includes fee fees cost charge limit cap"
)


class Clause(Struct, frozen=True, gc=False):
    text: str
    start: int  # Added to a position in the text, it gives that in the sentence.
    answer: bool | None = None  # For a label or a question: whether its answer is yes.

    @property
    def is_a_question(self) -> bool:
        return self.answer is None and "?" in self.text

    @property
    def main(self) -> str:
        """The clause with its conditions and relative clauses blanked out."""
        return SIDE_REMARK.sub(blank, self.text)

    @property
    def is_negated(self) -> bool:
        if self.answer is False:
            return True
        return bool(
            MAY_BE_NEGATED.found_in(self.text) and NEGATED_VERB.search(self.text) and NEGATED_VERB.search(self.main)
        )

    def denies(self, at: int) -> bool:
        """Whether a negation covers the words at a position: that of the verb, or a "no" before their noun."""
        return self.is_negated or self.lacks(at)

    def lacks(self, at: int) -> bool:
        """Whether the noun at a position is governed by "no" or "without"."""
        return any(
            len(between := self.text[match.end() : at].split()) <= 9
            and ENDS_A_NOUN.isdisjoint(between)
            and ", and " not in self.text[match.end() : at]  # What "no" covers is listed with "or".
            for match in NEGATED_NOUN.finditer(self.text, max(0, at - 90), at)
        )


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


@lru_cache(REMEMBERED)
def clauses_of(sentence: str) -> tuple[Clause, ...]:
    """The clauses in their order. An aside in brackets that has its own verb is a clause, and comes last."""
    asides = []
    for aside in ASIDE.finditer(sentence) if "(" in sentence or "[" in sentence else ():
        if HAS_A_VERB.search(aside[1]) and not JUST_A_PARTICIPLE.match(aside[1]):
            asides.append(Clause(aside[1], aside.start(1)))
            sentence = sentence[: aside.start()] + blank(aside) + sentence[aside.end() :]
    found: list[Clause] = []
    start = 0
    for answer in ANSWER.finditer(sentence):
        label = sentence[start : answer.start() + 1]
        if answer["alone"] is not None or answer["yes"] or ASKS_YES_OR_NO.search(label[-45:]):
            *earlier, last = divided(label, start)
            found += [*earlier, replace(last, answer=bool(answer["yes"]))]
            start = answer.end()
    return (*found, *divided(sentence[start:], start), *asides)


def divided(text: str, offset: int) -> Iterator[Clause]:
    joints = list(JOINT.finditer(text))
    start, subject, has_a_verb, read = 0, "", False, 0
    for index, joint in enumerate(joints, 1):
        has_a_verb = has_a_verb or bool(HAS_A_VERB.search(text, read, joint.start()))
        read = joint.start()
        left = text[start:read]
        right = text[joint.end() : joints[index].start() if index < len(joints) else len(text)]
        if left.strip() and parts_clauses(joint, left, right, has_a_verb):
            yield Clause(subject + left, offset + start - len(subject))
            # In "The role is remote and is eligible", the second clause borrows the subject of the first.
            verb = FIRST_AUXILIARY.search(subject + left) if STARTS_WITH_A_VERB.match(right) else None
            subject = (subject + left)[: verb.start()][-80:] if verb else ""
            start, has_a_verb, read = joint.end(), False, joint.end()
    yield Clause(subject + text[start:], offset + start - len(subject))


def parts_clauses(joint: re.Match[str], left: str, right: str, left_has_a_verb: bool) -> bool:
    if joint["semicolon"] is not None or joint["firm"]:
        return True
    is_bare_mark = not (joint["word"] or joint["mark"])
    is_a_label = joint[0].startswith(":")
    # "No relocation, visa sponsorship available" is no list, because a list would have an "or".
    is_terse = left.startswith("no ") and is_bare_mark and "," not in left and not LIST_GOES_ON.search(right)
    if not (left_has_a_verb or is_a_label or is_terse):
        return False
    if CONTRAST.match(right) and not is_a_label and not JUST_A_PARTICIPLE.match(right):
        return True
    if not HAS_A_VERB.search(right) or JUST_A_PARTICIPLE.match(right) or DEPENDS.match(right):
        return False
    if DEPENDS.match(left) and "," not in left:
        return False
    if is_a_label:
        return bool(FIRST_AUXILIARY.search(right) or "requires" in right) and not STARTS_WITH_A_VERB.match(right)
    return not (is_bare_mark and (STARTS_WITH_A_VERB.match(right) or right.startswith(("or ", "nor "))))


def clause_at(sentence: str, at: int) -> tuple[Clause, int]:
    """The clause that holds a position of the sentence, and that position within the clause."""
    for clause in clauses_of(sentence):
        within = at - clause.start
        if 0 <= within < len(clause.text) and clause.text[within] == sentence[at]:
            return clause, within
    return Clause(sentence, 0), at
