"""The fewest years of experience that a posting requires."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sources.facts.clauses import Clause, clause_at
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.parties import A_WISH, Party, Section, party_at, section_of
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Substrings, pattern, words

FROM_TEXT = Rule("experience_years.text", 4)

NUMBERS = (
    *("zero", "one un une ein einem", "two deux zwei dos", "three trois drei tres", "four quatre vier cuatro"),
    *("five cinq funf cinco", "six sechs seis", "seven", "eight", "nine", "ten dix zehn diez", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen"),
)
NUMBER_OF = {word: number for number, names in enumerate(NUMBERS) for word in names.split()}
COUNT = rf"(?:\d\d?(?:[.,]\d)?|{'|'.join(NUMBER_OF)})"
UNIT = pattern(r"(?:years?|yrs?|months?|ans?|annees?|jahre?n?|anos?)\b")
# What stands before the unit.
AMOUNT = pattern(
    rf"(?<![\d.,$])(?<![a-z](?=[a-z]))(?P<least>{COUNT})(?: ?\(\d\d?\+?\))?\+?"
    rf"(?: ?(?:-|to|or|and|a|bis|/) ?(?P<most>{COUNT})(?: ?\(\d\d?\+?\))?)?\)?"
    r"(?P<open> ?\+|[ -]plus| or more)?(?: full| total| additional)?[ -]?$"
)
AT_MOST = pattern(
    r"(?:up to|(?<!no )(?<!not )(?:less|fewer) than|under|no more than|not more than|max\w*\.?(?: of)?|<"
    r"|jusqu'a|bis zu) ?$"
)
OR_LESS = pattern(r" (?:or (?:less|fewer)|max)")
OF_EXPERIENCE = pattern(r"[^.;]{0,70}?(?:experienc|erfahrung|\bexp\b|track record|background in)")
# "Two years of higher education and some experience": the experience is another item.
OF_STUDY = pattern(r"^ of (?:[\w-]+ ){0,3}(?:education|degree|stud(?:y|ies)|coursework)(?:,| and| with| plus| or) ")
OF_WORK = pattern(r"'? (?:of |in |as |with |at |across |on |\w+ing\b|professional|industry|hands-on|relevant|post)")
# Years that are not called experience are that only if they are of nothing else.
OF_SOMETHING_ELSE = pattern(
    r"(?: (?!(?:and|or|with|building|developing|working)\b)[\w'.-]+){0,5}? (?:education|degree|stud(?:y|ies)|schooling"
    r"|course\w*|college|university|classes|residenc[ey]|citizenship|licen[sc]e|remaining|left|validity|history)\b"
    r"(?! (?:tech|software|sector|industry|sales|recruit|admin))"
)
STILL_TO_COME = pattern(r"\b(?:commit\w*|stay|remain|serve|lived?|resided?|valid|held|enrolled|studied)\b[^,;]{0,30}$")
HAS_WORKED = pattern(r"\b(?:have|has|'ve) (?:worked|been working|practi[cs]ed)\b[^,;]{0,60} for (?:at least )?$")
AFTER_EXPERIENCE = pattern(r"(?:experienc|erfahrung)[^.;]{0,45}$")
NOT_EXPERIENCE = pattern(
    r"'?[ -](?:old|(?:or|and) (?:older|above|over)\b(?! [a-z]+ exp| of| in| exp)|ago|of age"
    r"|program|degree|college|universit|contract|term|rotation|fixed|commitment|vest|warranty"
    r"|intern|co-?op|appointment|residency|training|apprentice|bachelor|accredited|institution|school|running|in a row"
    r"|(?:of|in|at) (?:an? |the |your )?(?:\w+ )?(?:college|universit|stud(?:y|ies)|school|course|undergrad"
    r"|academic exp|degree)|(?:of|in) (?:education\b(?! and| exp)|service|tenure|graduat|employment with|history|hire"
    r"|business\b(?! [a-z])|operation\b))"
)
NOT_A_LENGTH = pattern(
    r"\b(?:within|last|past|next|first|after|every|per|in|for the|than a|this|an?|our|duration|completed|spend|gain"
    r"|(?<!looking )for (?:over|more than|nearly|almost))[ :]+$"
)
IN_PLACE_OF_A_DEGREE = pattern(
    r"in lieu|in place of|substitut|equated|instead of|additional \S+ years|without a degree"
)
OR_EQUIVALENT = pattern(r"\bor,? (?:an? |at least |minimum (?:of )?|equivalent )*\(?$")
WITH_A_DEGREE = Substrings(
    "degree|bachelor|master's|masters|phd|ph.d|diploma|high school|b.s|m.s| bs |bs/|/bs| ms with|ms +"
)
NO_EXPERIENCE = pattern(
    r"\bno (?:(?:prior|previous|professional|work|industry|relevant|formal|or) ){0,3}experience"
    r"(?: is)? (?:required|necessary|needed)(?! (?:in|with|for (?!this)))",
    r"(?:^\W*|\b(?:prior|previous|work|professional) )experience (?:is )?(?:not|n't) (?:required|necessary|needed)",
    r"(?:not|n't) (?:need|require) (?:any )?(?:prior |previous )?(?:work |professional )?experience(?! (?:in|with))",
    r"\b(?:needs|requires) no (?:prior |previous )?(?:work |professional )?experience(?! (?:in|with))",
    r"\bkeine (?:berufs|vor)erfahrung|\baucune experience|\bsin experiencia previa|\bno se requiere experiencia",
)
MAY_NEED_NONE = Substrings("no |not |n't |keine|aucune|sin exp")
OR = words("or|oder|ou")
INCLUDING = pattern(
    r"\b(?:including|of which|with at least|and at least|davon|dont)\b[^,;]{0,15}$|, with $"
    r"|\bwith $(?<!degree with )(?<!s with )"
)
WITH_NONE = pattern(r"\b(?:with|and) no (?:\w+ )?experience")
WAIVED = pattern(
    r"(?:not|n't) (?:\w+ )?(?:need|requir|necessary|expect|looking|ask|eligible|apply|be considered|have more)"
)
ANOTHER_ITEM = pattern(
    r"(?:,| with| and|\.|;) [^,]*?(?:experience|knowledge|exposure|familiar|background|degree|certif|skills).*"
    r"|, with .*"
)
# "Three years of experience, preferably in a bank" wishes for the bank, and demands the years.
WISH_FOR_A_KIND = pattern(
    r"\([^()]{12,}\)|\b(?:ideally|preferably|idealement|idealerweise|with a preference|preferred(?= in| with)) \w.*"
)
# Most demands open an item of a list, and have no word of a wish, a negation or a substitute. They need no closer look.
OPENING = r"\W*(?:you |must |should |have |bring |an? |at least |minimum |of |experience: )*"
USUAL_OPENING = pattern(rf"{OPENING}$")
USUAL_DEMAND = pattern(
    rf"{OPENING}(?P<least>1?[1-9]|10)(?:(?: ?- ?| to )(?P<most>\d\d?))?\+? years(?!{NOT_EXPERIENCE.source})'? "
    r"(?:of|exp)"
    r"(?=.{0,70}erienc)(?!.{0,40}(?:educat|stud|course))",
    r"\W*(?P<open>[1-9]|1[0-5])\+ years (?:of |in |as |across |[a-z]+ing )"
    r"(?!.{0,50}(?:college|universit|school|stud|\bage|degree|educat|course|class|residen|citizen|licen|history))",
)
UNIT_IN_THE_LABEL = pattern(
    r"\W*(?:minimum |required )?(?:years of experience|experience \(years\))(?: required)?: ?"
    r"(?P<least>1?\d)(?:(?: ?- ?| to )(?P<most>\d\d?))?\+?\W*$"
)
DOUBT = Substrings(
    "preferred|prefer |be great|desir|ideally.|preferably.|nice|to have|bonus|a plus|big plus|strong plus|huge plus"
    "|an asset|great asset|advantag|beneficial|helpful|optional"
    "| has |not |n't|lieu|place of|substitut|equated|instead|additional|without|wunsch|vorteil|souhait|atout|desea"
    "|valor"
)
IS_THE_SUBJECT = pattern(r"years'? (?:of )?(?:\w+ )?experience ha(?:s|ve) (?:taught|shown|made|given|led)")
MOST_YEARS = 20


class Demand(Struct, frozen=True, gc=False):
    least: int
    most: int | None  # None where the demand has no upper end.
    is_one_way_in: bool  # It goes with a degree or a level, and another may ask for less.
    evidence: str
    is_wished: bool = False  # It stands under a heading such as "Nice to have".


def experience_years_of(demands: list[Demand]) -> Finding[int] | None:
    demand = binding(demands) if demands else None
    return FROM_TEXT.found(demand.least, "description", demand.evidence) if demand else None


def demands_in(text: Text) -> list[Demand]:
    found: list[Demand] = []
    for passage in text.passages(Topic.EXPERIENCE):
        line = text.with_its_label(passage) if len(passage.text) < 20 else passage.text
        demands = read_demands(line)
        section = section_of(text.lead_in(passage)) if demands and text.is_below(Topic.WISH, passage) else None
        if section is Section.WISHES:
            found += [replace(demand, is_wished=True) for demand in demands]
        elif section not in (Section.EXCLUSIONS, Section.ABOUT_OTHERS):
            found += demands
    return found


def binding(demands: list[Demand]) -> Demand | None:
    """A candidate must meet every demand, but only one of those that go with different degrees."""
    demands = [demand for demand in demands if not demand.is_wished]
    if len(demands) == 1:
        return demands[0]
    ways_in = [demand for demand in demands if demand.is_one_way_in]
    others = [demand for demand in demands if not demand.is_one_way_in]
    easiest = [min(ways_in, key=lambda demand: demand.least)] if ways_in else []
    return max(easiest + others, key=lambda demand: demand.least, default=None)


@lru_cache(REMEMBERED)
def read_demands(line: str) -> tuple[Demand, ...]:
    return tuple(demand for sentence, folded in sentences(line) for demand in demands_of(sentence, folded))


def demands_of(sentence: str, folded: str) -> list[Demand]:
    # Each stand-in is as long as its words, so that positions still fit the sentence.
    folded = folded.replace("half a decade", "      5 years").replace("a decade", "10 years")
    folded = folded.replace("a year of", "1 year of").replace("a couple of years", "          2 years")
    folded = folded.replace("half a dozen", "           6").replace("a dozen", "     12")
    if labelled := UNIT_IN_THE_LABEL.match(folded):
        most = int(labelled["most"]) if labelled["most"] else None
        return [Demand(int(labelled["least"]), most, False, excerpt(sentence, 0))]
    usual = USUAL_DEMAND.match(folded)
    if usual and not (DOUBT.found_in(folded) or WITH_A_DEGREE.found_in(folded) or folded.count("year") > 1):
        most = int(usual["most"]) if usual["most"] else None
        return [Demand(int(usual["least"] or usual["open"]), most, False, excerpt(sentence, 0))]
    lengths = [length for length in lengths_in(folded) if is_required(folded, length.start(), length.end())]
    if not lengths:
        none = NO_EXPERIENCE.search(folded) if MAY_NEED_NONE.found_in(folded) else None
        return [Demand(0, None, False, excerpt(sentence, none.start()))] if none else []
    has_alternatives = len(lengths) > 1 and OR.search(folded, lengths[0].end(), lengths[-1].start())
    is_one_way_in = bool(has_alternatives or WITH_A_DEGREE.found_in(folded))
    demands = [Demand(*years_of(length), is_one_way_in, excerpt(sentence, length.start())) for length in lengths]
    if len(lengths) > 1 and INCLUDING.search(folded, lengths[0].end(), lengths[1].start()):
        demands = demands[:1]
    if is_one_way_in and WITH_NONE.search(folded):
        demands.append(replace(demands[0], least=0, most=None))
    return [demand for demand in demands if demand.least <= MOST_YEARS]


def lengths_in(folded: str) -> Iterator[re.Match[str]]:
    """Each amount that a unit of time follows, where the time is one of experience."""
    for unit in UNIT.finditer(folded):
        amount = AMOUNT.search(folded, max(0, unit.start() - 28), unit.start())
        if not amount or NOT_EXPERIENCE.match(folded, unit.end()):
            continue
        if NOT_A_LENGTH.search(folded, max(0, amount.start() - 24), amount.start()):
            continue
        if named := OF_EXPERIENCE.match(folded, unit.end()):
            if not OF_STUDY.search(named[0]):
                yield amount
        elif unit[0].startswith("month"):
            continue
        elif is_time_at_work(amount, unit.end()):
            yield amount


def is_time_at_work(amount: re.Match[str], end: int) -> bool:
    folded, start = amount.string, amount.start()
    if OF_SOMETHING_ELSE.match(folded, end) or STILL_TO_COME.search(folded, 0, start):
        return False
    if AFTER_EXPERIENCE.search(folded, 0, start) or HAS_WORKED.search(folded, 0, start):
        return True
    return reads_as_a_demand(amount) and bool(OF_WORK.match(folded, end))


def reads_as_a_demand(amount: re.Match[str]) -> bool:
    before = amount.string[: amount.start()]
    return bool(
        "+" in amount[0]
        or amount["open"]
        or amount["most"]
        or before.endswith(("at least ", "minimum ", "minimum of "))
    )


def is_required(folded: str, start: int, end: int) -> bool:
    if not DOUBT.found_in(folded) and USUAL_OPENING.match(folded[:start]):
        return True
    if IN_PLACE_OF_A_DEGREE.search(folded, max(0, start - 60), end + 90) or is_in_place_of_a_degree(folded, start):
        return False
    clause, at = clause_at(folded, start)
    # "Experience of working with customers for three years" is still a demand.
    if IS_THE_SUBJECT.match(folded, end):
        return False
    is_of_others = party_at(clause, at) is Party.OTHERS and not clause.text.startswith("experience")
    if is_of_others or is_a_wish(clause, at):
        return False
    return not (clause.is_negated and WAIVED.search(clause.text))


def is_in_place_of_a_degree(folded: str, start: int) -> bool:
    before = folded[:start]
    return bool(
        "or" in before[-28:]
        and OR_EQUIVALENT.search(before)
        and WITH_A_DEGREE.found_in(before)
        and "year" not in before
    )


def is_a_wish(clause: Clause, at: int) -> bool:
    if not A_WISH.search(clause.text):
        return False
    before, after = clause.text[:at], WISH_FOR_A_KIND.sub("", clause.text[at:])
    after = ANOTHER_ITEM.sub("", after.replace("experience", "", 1))
    return bool(A_WISH.search(before[-45:]) or A_WISH.match(before) or A_WISH.search(after))


def years_of(amount: re.Match[str]) -> tuple[int, int | None]:
    """The least and the most whole years that an amount allows."""
    folded = amount.string
    unit = UNIT.match(folded, amount.end())
    in_a_year = 12 if unit and unit[0].startswith("month") else 1
    least, most = (count_of(written) // in_a_year if written else None for written in amount.group("least", "most"))
    if AT_MOST.search(folded, max(0, amount.start() - 16), amount.start()) or (
        unit and OR_LESS.match(folded, unit.end())
    ):
        return 0, most or least
    return least or 0, most if most or least or in_a_year > 1 else 0


def count_of(written: str) -> int:
    return NUMBER_OF[written] if written in NUMBER_OF else int(float(written.replace(",", ".")))
