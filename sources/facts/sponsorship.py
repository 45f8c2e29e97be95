"""Whether the employer says that it sponsors a visa, that it does not, or that it hires citizens only."""

from enum import StrEnum
from functools import lru_cache

from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.text import REMEMBERED, Passage, Text, excerpt, sentences
from sources.facts.words import Pattern, words

FROM_TITLE = Rule("sponsorship.title", 1)
FROM_TEXT = Rule("sponsorship.text", 1)


class Sponsorship(StrEnum):
    """From least to most restrictive. Where a posting says several, the last holds."""

    OFFERED = "offered"
    NOT_OFFERED = "not_offered"
    CITIZENS_ONLY = "citizens_only"


STRICTNESS = {value: rank for rank, value in enumerate(Sponsorship)}
LONGEST_LABEL = 60
NEW_CLAUSE = (
    r" but | however| because | and (?:we|will|can|offer|provide) |(?:,| as| since| -) we "
    r"|, (?:visa )?sponsorship (?:is|can|may) (?!not)"
)  # A denial reaches no further than its own clause.
GAP = rf"(?:(?!{NEW_CLAUSE})[^;!?])"
SPONSOR = r"(?:sponsor(?:ship|ing|ed|s)?|(?:visa|immigration) (?:support|assistance)|parrain\w+|patrocin\w+)"
MENTION = Pattern(rf"{SPONSOR}|\bvis(?:a|um)")
IMMIGRATION = words(
    r"visas?(?! (?:is an?|inc)\b)|skilled worker|visado|visum\w*|immigration|h-?1-?b",
    r"work (?:permit|authori[sz]ation)|green card|permis de travail",
    r"(?:authori[sz]ed|authori[sz]ation|right|eligible|eligibility|able) to work|employment (?:authori|eligib)\w+",
)
# Without a word of immigration, only these forms are about a person's right to work.
BARE_SPONSORSHIP = words(
    r"(?:offer|provide|providing|offering|require|requiring|need|needing|without|no|eligible for)"
    r" (?:(?:any|employer|company|employment|work|current or future|the need for) )?sponsorship",
    r"sponsorship(?: is| will)?(?: not)?(?: be)? (?:available|offered|provided|unavailable)",
    r"sponsorship ?: ?(?:yes|no)",
    r"sponsor(?:ing)? (?:new |international )?(?:applicants|candidates)",
    r"(?:to|not|cannot) sponsor(?= ?[.,]|$| at this| for this)",
)
OTHER_SPONSORSHIP = Pattern(
    r"(?:executive|event|brand|corporate|project|bank|bin|marketing|clearance|licen[sc]e|conference) sponsor\w*"
    r"|(?:company|employer|government|state)[- ]sponsored(?! (?:work |employment )?(?:visa|immigration|work auth))"
    r"|sponsor(?:ship|ing|s)? (?:for |of )?(?:a |an |your )?(?:security |export )?(?:clearance|licen[sc]e|bank|event)"
)
HEDGE = Pattern(
    r"(?:every|all) (?:role|position|candidate|case)|guarantee|\bnot (?:always|only)|\bif you (?:do not|don't)"
    r"|whether or not|regardless of"
)
REFUSAL = Pattern(
    rf"(?:\bnot|n't|\bcannot|\bunable|\bineligible|\bnever|\bneither|\bnor)\b{GAP}{{0,90}}?\b{SPONSOR}",
    rf"\b(?:without|no|pas de|aucun|sans|sin|kein\w*)\b{GAP}{{0,50}}?(?:{SPONSOR}|visum)",
    rf"{SPONSOR}{GAP}{{0,100}}?(?:\bnot|n't|\bcannot)(?: be| currently| being)? "
    r"(?:available|offered|provided|possible|supported|considered|eligible|an option|accepted)",
    rf"{SPONSOR}(?: available| offered| provided)? ?[:?-] ?(?:no|none)\b|{SPONSOR} (?:is )?unavailable",
)
OFFER = Pattern(
    r"\b(?:offers?|offering|provides?|providing|includes?|including|eligible for|open to|support|consider|with|covers?"
    rf"|bieten|offrons|proposons|ofrecemos)\b{GAP}{{0,40}}?\b{SPONSOR}",
    r"\b(?:we|can|will|do|does|may|able to|happy to|willing to)(?: \w+)? sponsor\b|\bsponsors (?:\S+ ){0,2}visas",
    rf"{SPONSOR}{GAP}{{0,50}}?\b(?:available|offered|provided|possible|supported|included|disponible|moglich)\b",
    rf"{SPONSOR} ?[:?-] ?yes\b|\b(?:help|assist|support)\w* (?:you )?with (?:your |the )?visa",
    r"unterstutz\w+ (?:\w+ ){0,3}visum",
    # A line in a list of benefits.
    r"^\W*(?:(?:full|work|relocation(?: \w+)? (?:and|&|\+)) )?visa (?:sponsorship|support|assistance)(?! ?[:?])"
    r"(?:\W*$| (?:and|&|\+|for|if|where|to) )",
)
A_DUTY = words(r"experience (?:with|in)|knowledge of|manage|managing|coordinate|administer|oversee")

CITIZEN = r"(?:citizens?(?:hip)?|u\.?s\.? persons?)"
MUST_BE_A_CITIZEN = Pattern(
    rf"\b(?:must|required to|need to|needs to) (?:be|have|hold|possess|provide proof of)\b[^;.]{{0,25}}?"
    rf"(?:u\.s\.? )?\b{CITIZEN}\b",
    rf"\b(?:requires?|requiring|limited to|restricted to|only open to|open only to)(?: \S+){{0,3}} {CITIZEN}\b",
    rf"\b{CITIZEN}(?: status)?(?: (?:or|and) [^;.]{{0,50}}?)?(?: is| are|:| -)? (?:required|only|mandatory|a must)\b",
    rf"\bonly (?:\S+ ){{1,2}}{CITIZEN}\b|^\W*(?:[a-z.]+|united states) citizen(?:ship)?\W*$",
    r"^\W*(?:[a-z.]+|united states) citizen(?:ship)? or (?:lawful )?(?:permanent resid|green[- ]card)",
    r"\b(?:nationalite|citoyennete) \w+ (?:est )?(?:requise|obligatoire|exigee)",
    r"\bstaats(?:burgerschaft|angehorigkeit) (?:ist )?(?:zwingend )?(?:erforderlich|voraussetzung)",
    r"\b(?:nacionalidad|ciudadania) \w+ (?:es )?(?:requerida|obligatoria|imprescindible)",
)
NO_DEMAND = Pattern(
    r"regard|discriminat|equal (?:employment )?opportunit|protected"
    r"|(?:corporate|global|good|senior|digital|dual) citizen"
    r"|\b(?:not|n't|no) (?:\S+ ){0,3}(?:require|need|citizen)|\b(?:may|might|some|certain)\b(?! apply| be considered)"
    r"|citizen develop"
)
OR_A_RESIDENT = Pattern(r"permanent(?:ly)? resid|green[- ]card|u\.?s\.? persons?|refugee|asyl|settled status")
OR_ANY_PERMIT = Pattern(r"\bor\b.{0,40}(?:visa|permit|authori[sz]|right to work|eligible to work)")


def sponsorship_of(title: str, text: Text) -> Finding[Sponsorship] | None:
    lowered = title.lower()
    if ("sponsor" in lowered or "citizen" in lowered) and (found := read_sponsorship(clean(title))):
        return FROM_TITLE.found(found.value, "title", clean(title))
    if Topic.SPONSORSHIP not in text.cues:
        return None
    return strictest([read_sponsorship(with_its_answer(passage, text)) for passage in text.passages(Topic.SPONSORSHIP)])


def with_its_answer(passage: Passage, text: Text) -> str:
    """A form's label, such as "Visa sponsorship available:", is answered on the next line."""
    if len(passage.text) < LONGEST_LABEL and (answer := text.line_after(passage)).lower() in ("yes", "no"):
        return f"{passage.text.rstrip(':? ')}: {answer}"
    return passage.text


def strictest(findings: list[Finding[Sponsorship] | None]) -> Finding[Sponsorship] | None:
    return max(filter(None, findings), key=lambda found: STRICTNESS[found.value], default=None)


@lru_cache(REMEMBERED)
def read_sponsorship(passage: str) -> Finding[Sponsorship] | None:
    return strictest(
        [
            FROM_TEXT.found(said[0], "description", excerpt(sentence, said[1]))
            for sentence, folded in sentences(passage)
            if not folded.endswith("?")
            for said in (citizenship_in(folded), sponsorship_in(folded))
            if said
        ]
    )


def citizenship_in(sentence: str) -> tuple[Sponsorship, int] | None:
    if not any(word in sentence for word in ("citi", "s person", ". person", "cito", "ionali", "staats", "ciudad")):
        return None
    match = MUST_BE_A_CITIZEN.search(sentence)
    if not match or NO_DEMAND.search(sentence):
        return None
    # A role that is open to permanent residents is closed to people who need a visa, but is not for citizens only.
    if OR_A_RESIDENT.search(sentence):
        return Sponsorship.NOT_OFFERED, match.start()
    return None if OR_ANY_PERMIT.search(sentence) else (Sponsorship.CITIZENS_ONLY, match.start())


def sponsorship_in(sentence: str) -> tuple[Sponsorship, int] | None:
    if not MENTION.search(sentence):
        return None
    sentence = OTHER_SPONSORSHIP.sub(lambda match: " " * len(match[0]), sentence)
    if not (IMMIGRATION.search(sentence) or BARE_SPONSORSHIP.search(sentence)):
        return None
    if match := REFUSAL.search(sentence):
        return None if HEDGE.search(sentence) else (Sponsorship.NOT_OFFERED, match.start())
    if (match := OFFER.search(sentence)) and not A_DUTY.search(sentence):
        return Sponsorship.OFFERED, match.start()
    return None
