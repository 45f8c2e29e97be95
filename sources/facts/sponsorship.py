"""Whether the employer says that it sponsors a visa, that it does not, or that it hires citizens only."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import islice, takewhile

from sources.facts.citizenship import CITIZEN, RESIDENT, WORK_RIGHT, Standing, standing_in
from sources.facts.clauses import NEGATED_VERB, Clause, blank, clauses_of
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.parties import Section, section_of
from sources.facts.text import LONGEST_LABEL, REMEMBERED, Passage, Text, excerpt, paired, sentences
from sources.facts.words import Pattern, Substrings, fold, words

FROM_TITLE = Rule("sponsorship.title", 2)
FROM_TEXT = Rule("sponsorship.text", 2)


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
)
# Most sentences that name citizenship promise not to discriminate by it.
OF_EQUALITY = Substrings("religio|orientation|ancestry|marital|veteran status|national origin")

VISA = r"(?:visas?|visum\w*|visados?|h-?1-?bs?|immigration|work permits?|green cards?|[fj]-?1|(?<!\w )tn|cpt|stem opt)"
SPONSORING = Pattern(r"sponsor(?!ed (?:by|program|event))\w*|parrain\w+|patrocin\w+")
VISA_HELP = Pattern(
    rf"\b{VISA}(?: (?:and|&|or) \w+)?[ -]?(?:support|assistance|transfers?|petitions?|unterstutzung)\b",
    r"\b(?:support|assist|help|unterstutz|file|petition|provide|offer|cover|handle|arrange)\w* "
    r"(?:(?:you|dich|sie|with|for|in|the|your|an?|any|new|work|employment|obtain\w*|get\w*|bei\w*"
    rf"|deinem) ){{0,5}}{VISA}\b",
)
VISA_HOLDERS = Pattern(rf"\b(?:{VISA}|opt ?(?:/|or|and|,)|on opt)")
IMMIGRATION = words(
    rf"{VISA}(?! (?:is an?|inc)\b)|skilled worker|permis de travail|opt|international|foreign|certificates? of",
    WORK_RIGHT,
)
# Without a word of immigration, only these forms are about a person's right to work.
BARE_SPONSORSHIP = Pattern(
    r"\b(?:offer\w*|provid\w+|requir\w+|need\w*|seek\w*|without|no|for|which|consider\w*|support)"
    r"(?:,? (?:any|(?:employer|company|employment)(?:-\w+)?|work|current|now|or|and|in|future|the|need|for"
    r"|of)){0,6},? sponsorship"
    r"(?! (?:of|from|sales|deals?|opportunit|packages?|revenue|program|activ|fulfil|propos|to (?:attend|study)))",
    r"(?:^\W*|: |\b(?:is|employer|employment|company|that|future|unfortunately,?) )sponsorship"
    r"(?: ?[:?-]|,? (?:for (?:this|these|employment|work|intern)|is|will|can|may|not|available|unavailable|offered"
    r"|provided))",
    r"sponsor(?:ing)? (?:new |any |qualified |eligible |the right |exceptional )?"
    r"(?:applicant|candidate|individual|intern|you)",
    r"\b(?:to|not|cannot|n't|we|can|do|will|longer) (?:\w+ly )?sponsor(?:ing)?"
    r"(?= ?[.,!]|\W*$| at this| for | now| this| if)",
    r"n't sponsor\W*$",
)
OTHER_SPONSORSHIP = Pattern(
    r"(?:executive|event|brand|corporate|project|bank|bin|marketing|clearance|licen[sc]e|conference|tuition|gym"
    r"|equipment|certification|education|study|business|sports?) sponsor\w*"
    r"|\w+[- ]sponsored(?<!be sponsored)(?<!not sponsored)(?<!are sponsored)(?<!is sponsored)"
    r"(?! (?:work |employment )?(?:visa|immigration|work auth))"
    r"|sponsor\w*(?: (?!visa|immigr|work\b|employ)[\w.-]+){0,7}? "
    r"(?:clearances?|licen[sc]es?|banks?|events?|certifications?|conferences?|qualifications?|degrees?|exams?)\b"
)
NEEDS_IT = Pattern(
    r"\b(?:requir(?:e|es|ing)|need(?:s|ing)?|seek(?:s|ing)?|rel(?:y|ies|ying) on|dependent (?:up)?on)\b(?! to\b)"
    r"(?:(?! without | no | not )[^;]){0,70}$"
)
IS_NEEDED = Pattern(r"\w* (?:needs?|requirements?|(?:is |will be )?(?:not )?(?:required|needed))\b")
MUST_NOT_NEED = Pattern(r"(?:\bnot|n't|\bnever|\bcannot|\bnor|\bwithout|\bno)\b[^;]{0,35}$")
ADMITS = words(
    r"consider\w*|eligible|accept\w*|hir(?:e|ed|ing)|tak(?:e|ing)|apply|welcomed?|encouraged|open to|employ|support\w*",
    r"proceed|move forward|progress\w*|interview\w*|accommodate\w*|qualify|available|provide\w*|offer\w*|help|assist"
    r"|fit",
)
WELCOMES = words(
    r"welcomed?|encouraged|(?:will|can|may) (?:\w+ )?(?:be considered|apply|help|assist|provide)|open to|accept"
)
REJECTS = words(r"ineligible|reject\w+|disqualif\w+|excluded?|declined?|discontinued|suspended|ended|stopped|paused")
GRANTS = words(
    r"offer\w*|provid\w+|includ\w+|eligible|open to|support\w*|consider\w*|cover\w*|availab\w+|possible|given|issue",
    r"help\w*|assist\w*|handle|arrange|receive|get|an option|(?:comes?|role|job|position) with|sponsored|licensed",
    r"(?:we|can|will|ll|do|does|may|(?<!used )to|also|\w+ly) sponsor|sponsors|bieten|unterstutz\w+|moglich|offrons"
    r"|proposons",
    r"ofrecemos|disponible",
)
# A line in a list of benefits.
LISTED = Pattern(
    rf"\W*(?:(?:[\w-]+,? ){{1,4}}(?:and|&|\+) |[^:]*, (?:and )?|\w+: )?(?:full |work |u\.?[sk]\.? )?{VISA}"
)
HEDGE = Pattern(
    r"\b(?:every|all|some|certain|select|most|many|specific) (?:\w+ ){0,2}(?:role|position|case|job|location|visa type)"
    r"|(?:every|all) candidate(?!s? must)|guarantee|promise|\bnot always|regard(?:less)? (?:of|to)|irrespective"
    r"|with or without|whether|\b(?:may|might) (?:or may )?not\b"
)
A_DUTY = words(
    r"experience (?:with|in)|knowledge of|manag(?:e|ing)|coordinat\w+|administer\w*|oversee|advis\w+|prepar\w+"
    r"|draft\w*",
    r"clients|customers|questions?|indicate|tell us|let us know|disclose",
)
THIS_ROLE = words(
    r"(?:this|these) (?:\w+ )?(?:role|position|job|one|opening|program\w*|vacancy|opportunity)s?|intern\w*|here"
)
OTHER_ROLES = Pattern(
    r"\b(?:senior|experienced|other|full[- ]time|permanent) (?:\w+ )?(?:roles|positions|hires|staff|employees)"
)
ELLIPSIS = Pattern(
    r"\W*(?:just )?not (?:for|on|in|this)|.*\b(?:not|n't) (?:eligible|one of|qualify|covered|included)"
    r"|.*(?:not|n't)\W*$|.*(?:not|n't) (?:do so )?for "
)
WE_SPONSOR = Pattern(r"\bwe\b.{0,25}?\b(?:sponsor|provide|offer|support|help)")
NOT_AN_ITEM = Pattern(r"[:?]\W*$|\b(?:is|are|will|policy|statement|information|status|specialist|manager|team)\b")
HIRES = words(r"(?:in)?eligible|consider(?:ed|ing)?|accept(?:ed|ing)?|hir(?:e|ing)|employ|support(?:ed)?")
NOT_OF_HOLDERS = Pattern(
    r"discriminat|immigration status|without|\b(?:not|n't) (?:\w+ )?(?:have|hold|need)|relocation|housing"
)
ANOTHER_PERMIT = Pattern(r"\W*(?:or |an? |holders? of |hold |valid |student |work |h-?1-?b |[fj]-?1 )+(?:visa|permit)")
TITLE_PART = Pattern(r"(?:[^()\[\],|*–-]|(?<=\w)-(?=\w))+")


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
    if line != passage.text and not is_a_standing(line[len(passage.text) :]) and len(line) > 2 * LONGEST_LABEL:
        return passage.text + "." if passage.text.endswith("?") else ""
    lead_in = text.lead_in(passage)
    section = section_of(lead_in)
    if is_a_standing(line):
        if section in (Section.WISHES, Section.EXCLUSIONS) and "must" not in line.lower() and "requir" not in line:
            return ""
        above = list(takewhile(is_an_alternative, islice(text.lines_before(passage), 4)))
        below = takewhile(is_an_alternative, islice(text.lines_after(passage), 4))
        return " or ".join([line, *above, *below])
    if section is Section.EXCLUSIONS and not NEGATED_VERB.search(fold(line)):
        return paired(lead_in, line)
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
    return strictest(
        FROM_TEXT.found(value, "description", excerpt(sentence, at))
        for sentence, folded in sentences(line)
        for value, at in verdicts_in(folded)
    )


def verdicts_in(sentence: str) -> Iterator[tuple[Sponsorship, int]]:
    of_visas, of_standing = OF_VISAS.found_in(sentence), OF_STANDING.found_in(sentence)
    if not (of_visas or of_standing) or ("sponsor" not in sentence and OF_EQUALITY.found_in(sentence)):
        return
    clauses = clauses_of(sentence)
    for index, clause in enumerate(clauses):
        if clause.is_a_question:
            continue
        if of_standing and (standing := standing_in(clause, with_alternatives(clause, sentence))):
            yield FOR_STANDING[standing], clause.start
        if of_visas and (verdict := verdict_of(clause, sentence)):
            yield verdict, clause.start
        if of_visas and index and takes_it_back(clause, clauses[index - 1]):
            yield Sponsorship.NOT_OFFERED, clause.start


def with_alternatives(clause: Clause, sentence: str) -> str:
    """A clause and the rest of its sentence, less what is then refused: "green card holders are not eligible"."""
    later = [other.text for other in clauses_of(sentence) if other.start > clause.start and not other.is_negated]
    return " ".join([clause.text, *later])


def takes_it_back(clause: Clause, previous: Clause) -> bool:
    """As in "We sponsor some roles, but not this one"."""
    is_of_visas = SPONSORING.search(previous.text) and not OTHER_SPONSORSHIP.search(previous.text)
    return bool(is_of_visas and THIS_ROLE.search(clause.text) and ELLIPSIS.match(clause.text))


def verdict_of(clause: Clause, sentence: str) -> Sponsorship | None:
    if "sponsor" in clause.text:
        clause = clause._replace(text=OTHER_SPONSORSHIP.sub(blank, clause.text))
    text = clause.text
    mention = SPONSORING.search(text)
    if mention and not (IMMIGRATION.search(sentence) or BARE_SPONSORSHIP.search(text)):
        return None
    mention = mention or VISA_HELP.search(text)
    if HEDGE.search(text) and not (THIS_ROLE.search(text) and "guarantee" not in text and "may" not in text):
        return None
    if not mention:
        return Sponsorship.NOT_OFFERED if turns_away_visa_holders(clause) else None
    need = NEEDS_IT.search(text, 0, mention.start())
    if need or IS_NEEDED.match(text, mention.start()):
        return verdict_on_need(clause, need.start() if need else None)
    if clause.denies(mention.start()) or REJECTS.search(text):
        return Sponsorship.NOT_OFFERED
    if A_DUTY.search(text) or (OTHER_ROLES.search(text) and not THIS_ROLE.search(text)):
        return None
    is_granted = clause.answer or GRANTS.search(text) or (LISTED.match(text) and not NOT_AN_ITEM.search(text))
    return Sponsorship.OFFERED if is_granted else None


def verdict_on_need(clause: Clause, need: int | None) -> Sponsorship | None:
    """What follows for a candidate who needs sponsorship. `need` is where the verb of needing stands."""
    text = clause.text
    if clause.answer is not None:
        return None  # "Will you need sponsorship? No" is a form for the candidate.
    if need is not None and (denial := MUST_NOT_NEED.search(text, 0, need)) and not ADMITS.search(denial[0]):
        return None if "if " in text[: denial.start()] else Sponsorship.NOT_OFFERED
    main = clause.main
    if clause.is_negated:
        is_refused = "ineligible" in main or (ADMITS.search(main) and not REJECTS.search(main))
        return Sponsorship.NOT_OFFERED if is_refused else None
    if REJECTS.search(main):
        return Sponsorship.NOT_OFFERED
    return Sponsorship.OFFERED if WELCOMES.search(main) or WE_SPONSOR.search(main) else None


def turns_away_visa_holders(clause: Clause) -> bool:
    """As in "We do not hire students on F-1 visas"."""
    text = clause.text
    if not VISA_HOLDERS.search(text) or not clause.is_negated or NOT_OF_HOLDERS.search(text):
        return False
    return bool(HIRES.search(clause.main))
