"""Whether the employer says that it sponsors a visa, that it does not, or that it hires citizens only."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import islice, takewhile

from sources.facts.citizenship import CITIZEN, RESIDENT, Standing, standing_in
from sources.facts.clauses import HAS_A_VERB, NEGATED_VERB, Clause, clauses_of
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.parties import Section, section_of
from sources.facts.text import LONGEST_LABEL, REMEMBERED, Passage, Text, excerpt, is_a_label, paired, sentences
from sources.facts.visas import sponsors, takes_it_back
from sources.facts.words import Substrings, fold, pattern

FROM_TITLE = Rule("sponsorship.title", 2)
FROM_TEXT = Rule("sponsorship.text", 5)


class Sponsorship(StrEnum):
    """From least to most restrictive. Where a posting says several, the last holds."""

    OFFERED = "offered"
    NOT_OFFERED = "not_offered"
    CITIZENS_ONLY = "citizens_only"


STRICTNESS = {value: rank for rank, value in enumerate(Sponsorship)}
# A role that is open to permanent residents is closed to people who need a visa, but is not for citizens only.
FOR_STANDING = {Standing.CITIZEN: Sponsorship.CITIZENS_ONLY, Standing.SETTLED: Sponsorship.NOT_OFFERED}
OF_VISAS = Substrings("sponsor|visa|visum|immigration|h-1|h1|f-1|parrain|patrocin|opt |opt/|opt,|cpt|work permit")
OF_STANDING = Substrings(
    "citi|s person|. person|national|cito|staats|ciudad|nacional|permanent|indefinite|restrict|green|in the future"
    "|singaporean|without"
)
# Most sentences that name citizenship promise not to discriminate by it.
OF_EQUALITY = Substrings("religio|orientation|ancestry|marital|veteran status|national origin")

ANOTHER_PERMIT = pattern(r"\W*(?:or |an? |holders? of |hold |valid |student |work |h-?1-?b |[fj]-?1 )+(?:visa|permit)")
# "Need a visa? We can help."
ASKS_OF_A_NEED = pattern(r"\W*(?:do you )?(?:need|require) (?:an? )?(?:work )?(?:visa|sponsor)[a-z ]{0,30}\?$")
REASSURES = pattern(
    r"\W*(?:no (?:problem|worries)|not a problem|we(?:'ve| have) (?:got )?you covered"
    r"|we(?: can| will|'ll|'re happy to| are happy to) (?:help|sponsor|support|handle|take care|sort))"
)
MOST_ALTERNATIVES = 4
TITLE_PART = pattern(r"(?:[^()\[\],|*–-]|(?<=\w)-(?=\w))+")


def sponsorship_of(title: str, text: Text) -> Finding[Sponsorship] | None:
    lowered = title.lower()
    if "sponsor" in lowered or "citizen" in lowered:
        parts = TITLE_PART.findall(clean(title))
        if found := strictest(map(read_sponsorship, parts)):
            return FROM_TITLE.found(found.value, "title", clean(title))
    if Topic.SPONSORSHIP not in text.cues:
        return None
    return strictest(read_sponsorship(in_context(passage, text)) for passage in text.passages(Topic.SPONSORSHIP))


def in_context(passage: Passage, text: Text) -> str:
    """A line with the answer, lead-in or alternatives that change its meaning. Empty if it is only a wish."""
    line = text.with_its_value(passage)
    if len(passage.text) > LONGEST_LABEL:
        return line
    is_bare = not HAS_A_VERB.search(fold(line))
    lead_in = text.lead_in(passage)
    section = section_of(lead_in)
    if is_a_standing(line):
        if is_bare and section in (Section.WISHES, Section.EXCLUSIONS):
            return ""
        above = takewhile(is_an_alternative, islice(text.lines_before(passage), MOST_ALTERNATIVES))
        below = takewhile(is_an_alternative, islice(text.lines_after(passage), MOST_ALTERNATIVES))
        return " or ".join([line, *above, *below])
    if section is Section.EXCLUSIONS and is_bare and not NEGATED_VERB.search(fold(line)):
        return paired(lead_in, line)
    # "Visa sponsorship" is a benefit as an item of a list, and only a heading over a sentence.
    if is_bare and line == passage.text and is_a_label(line) and not text.is_an_item(passage):
        below_it = next(text.lines_after(passage), "")
        is_a_heading = section is not Section.BENEFITS and HAS_A_VERB.search(fold(below_it[:LONGEST_LABEL]))
        return paired(line, below_it) if is_a_heading and len(line.split()) <= 3 else line
    return line


def is_a_standing(line: str) -> bool:
    folded = fold(line)
    return bool(CITIZEN.search(folded) or RESIDENT.search(folded))


def is_an_alternative(line: str) -> bool:
    folded = fold(line)
    is_a_permit = "sponsor" not in folded and ANOTHER_PERMIT.match(folded)
    return len(line) <= 2 * LONGEST_LABEL and bool(is_a_permit or is_a_standing(line))


def strictest(findings: Iterable[Finding[Sponsorship] | None]) -> Finding[Sponsorship] | None:
    return max(filter(None, findings), key=lambda found: STRICTNESS[found.value], default=None)


@lru_cache(REMEMBERED)
def read_sponsorship(line: str) -> Finding[Sponsorship] | None:
    findings = []
    folded_line = " ".join(folded for _, folded in sentences(line))
    previous: tuple[str, Clause] | None = None  # The last sentence about visas, and its last clause.
    question = ""
    for sentence, folded in sentences(line):
        if previous and len(folded) <= LONGEST_LABEL and takes_it_back(Clause(folded, 0), previous[1], folded_line):
            findings.append(FROM_TEXT.found(Sponsorship.NOT_OFFERED, "description", f"{previous[0]} {sentence}"))
        if question and REASSURES.match(folded):
            findings.append(FROM_TEXT.found(Sponsorship.OFFERED, "description", f"{question} {sentence}"))
        question = sentence if "?" in folded and ASKS_OF_A_NEED.match(folded) else ""
        for value, at in verdicts_in(folded, folded_line):
            findings.append(FROM_TEXT.found(value, "description", excerpt(sentence, at)))
        previous = (sentence, clauses_of(folded)[-1]) if "sponsor" in folded else None
    return strictest(findings)


def verdicts_in(sentence: str, line: str) -> Iterator[tuple[Sponsorship, int]]:
    of_visas, of_standing = OF_VISAS.found_in(sentence), OF_STANDING.found_in(sentence)
    if not (of_visas or of_standing) or ("sponsor" not in sentence and OF_EQUALITY.found_in(sentence)):
        return
    clauses = clauses_of(sentence)
    for index, clause in enumerate(clauses):
        if clause.is_a_question:
            continue
        is_of_standing = of_standing and OF_STANDING.found_in(clause.text)
        if is_of_standing and (standing := standing_in(clause, with_alternatives(clauses, index))):
            yield FOR_STANDING[standing], position_of(OF_STANDING, clause)
        if of_visas and OF_VISAS.found_in(clause.text) and (is_offered := sponsors(clause, line)) is not None:
            yield Sponsorship.OFFERED if is_offered else Sponsorship.NOT_OFFERED, position_of(OF_VISAS, clause)
        if of_visas and index and takes_it_back(clause, clauses[index - 1], line):
            yield Sponsorship.NOT_OFFERED, clause.start


def position_of(subject: Substrings, clause: Clause) -> int:
    return clause.start + clause.text.index(subject.found_in(clause.text)[0])


def with_alternatives(clauses: tuple[Clause, ...], index: int) -> str:
    """A clause and those after it, less what is then refused: "green card holders are not eligible"."""
    later = clauses[index + 1 : index + 1 + MOST_ALTERNATIVES]
    return " ".join([clauses[index].text, *(clause.text for clause in later if not clause.is_negated)])
