"""Whom a clause is about, and what the lead-in of a list says about its items."""

from enum import Enum, auto
from functools import lru_cache

from sources.facts.clauses import Clause
from sources.facts.text import REMEMBERED
from sources.facts.words import fold, pattern, words


class Party(Enum):
    CANDIDATE = auto()
    OTHERS = auto()  # The employer, its staff or its customers.
    UNSTATED = auto()  # As in most items of a list.


STAFF = (
    r"(?:teams?|(?:co-?)?founders?|leaders(?:hip)?|managers?|mentors?|staff|engineers|scientists|researchers|experts"
    r"|people|employees|colleagues|company|firm|ceo|cto|advisors|faculty|supervisors?|partners|consultants|members)"
)
# Each group is named for its party.
POINTS_TO = words(
    r"(?P<OTHERS>alongside|besides?|next to|surrounded by|teams? of|group of|home to"
    r"|(?:learn|benefit|profit)(?:ing)? from"
    r"|(?:mentored|led|founded|guided|supervised|coached|taught|backed|built|run|managed|supported|trained|started) by"
    r"|(?:mentor(?:ship|ing)|guidance|coaching|support|supervision) (?:from|of|by)|report(?:s|ing)? (?:directly )?to"
    r"|(?:work|collaborat|partner|pair|interact)\w*(?: \w+ly)? (?:with|under|among)|access to"
    r"|draw(?:s|ing)? (?:up)?on|build(?:s|ing) on"
    r"|^our (?!ideal|next|new|perfect|future|require|minimum|intern|program|role|preferred)\w+|assist(?:ing)?"
    rf"|(?:our|your|their|its|whose|^the) (?:[\w-]+ ){{0,2}}?{STAFF}"
    r"(?! (?:is|are) (?:look|seek|hir)| (?:seeks|needs|as|will|must|should)\b)"
    r"|(?:customers?|clients?|patients?|users?|contractors|competitors|families|merchants)(?= [a-z])"
    r"|(?:on|using|through) our (?:platform|app|marketplace)|helps?|serves?|averages?|averaging|our(?= $)"
    r"|(?:teams?|firm|company|business|agency|provider|leader|brand|organi[sz]ation|startup) (?:with|that has|who has)"
    r"|we(?:'ve| have| bring| boast| combine| leverage| draw| spent| employ)(?! (?:an? |\w+ )?(?:open|need|role|posit))"
    r"|(?:recruit|source|interview|screen|place|coach|mentor|manage|train|support)(?:ing)? (?:[\w-]+ ){0,2}?"
    rf"(?:candidates|professionals|executives|{STAFF})(?= with| who)"
    r"|we (?:build|make|create|develop|design|sell|teach|connect|power)|(?:go|goes|gone|went) on to|alumni|former"
    r"|wir (?:haben|verfugen|blicken|sind)|nous (?:avons|sommes)|forte? de|depuis|seit|celebrat\w+)",
    r"(?P<CANDIDATE>you(?:'ll|'re|'ve)?|candidates?|applicants?|someone|somebody|individuals?|incumbent|must|should"
    r"|(?:ideal|right|successful|new) (?:hire|person|teammate|fit)"
    r"|requir\w+|need(?:s|ed)?|looking for|seek(?:s|ing)?|hiring|open to|welcome|pursu\w+|enrolled|minimum|at least"
    r"|no (?:fewer|less) than"
    r"|qualifications?|du|sie|vous|tu|suchen|recherchons|buscamos)",
)
# "You'll sit with people who bring ten years": the reader only meets those who have the thing.
MEETS = pattern(
    r"(?:\byou(?:'ll| will| get| can)"
    r"(?! (?:\w+ly |also )?(?:be (?:an?|one)\b|need|have (?!access|the)|bring|join\b.* as))"
    r"|^\W*(?:join(?!.* as an? )|meet|get)\b).{0,80}?"
    rf"\b(?:{STAFF}|veterans?|peers|folks|professionals|developers|specialists|executives|buddy|coach)"
    r" (?:with|who|that|holding|boasting)\b(?: (?!you|must|requir)[a-z]+){0,4} $"
)
# "With ten years in freight, Larkspur leads": what stands before the comma describes the subject after it.
FRONTED = pattern(r"\W*(?:with|having|after|for|over|in|through|leveraging|bringing|mit|avec|con)\b[^,]*, (?P<rest>.*)")
THE_READER = pattern(r"(?:you|your|the (?:\w+ )?(?:candidate|applicant|incumbent)|du|sie|vous|tu)\b")
NAMED_SUBJECT = pattern(
    r"\W*(?!(?:who|and|or|that|ideally|preferably|also|already|typically)\b)(?:[\w&.'-]+,? ){1,5}?"
    r"(?<!or )(?<!and )(?<!who )(?:has|brings|boasts|combines|leverages|offers|represents|reflects|carries|holds"
    r"|is an?(?! plus| must)|hat|verfugt)\b"
)


def party_at(clause: Clause, at: int) -> Party:
    """Whose is the thing at a position: the last words before it that point to someone decide."""
    if at == 0:
        return Party.UNSTATED
    if MEETS.search(clause.text, 0, at):
        return Party.OTHERS
    pointers = list(POINTS_TO.finditer(clause.text, 0, at))
    if pointers:
        return Party[str(pointers[-1].lastgroup)]
    fronted = FRONTED.match(clause.text)
    if fronted and at < fronted.start("rest"):
        return Party.CANDIDATE if THE_READER.match(fronted["rest"]) else Party.OTHERS
    return Party.OTHERS if NAMED_SUBJECT.match(clause.text, 0, at) else Party.UNSTATED


class Section(Enum):
    WISHES = auto()
    EXCLUSIONS = auto()
    BENEFITS = auto()
    ABOUT_OTHERS = auto()
    PLAIN = auto()


A_WISH = words(
    r"prefer\w*|desir\w+|ideally|nice[- ]to[- ]haves?|good to have|great to have|bonus(?: points)?|an? (?:\w+ )?plus",
    r"pluses|an? (?:\w+ )?(?:asset|advantage)|advantageous|beneficial|helpful|optional|stand out|extra credit",
    r"(?:is|would be) (?:nice|great)(?=\W*$|,| but)",
    r"even better|wunschenswert|von vorteil|idealerweise|souhaite\w*|idealement|un (?:plus|atout)|deseable|valorable",
)
A_DEMAND = words(r"required|requirements?|minimum|basic|must|essential|mandatory")
A_BENEFIT = words(r"benefits?|perks?|offers?|provides?|you(?:'ll| will)? get|in it for you|bieten|avantages")
ABOUT_OTHERS = pattern(
    r"\W*(?:about (?:us|the (?:team|company))|who we are|(?:meet )?(?:our|the) (?:team|founders))\W*$"
)


@lru_cache(REMEMBERED)
def section_of(lead_in: str) -> Section:
    folded = fold(lead_in[-120:]).rpartition(". ")[2]
    is_a_demand = bool(A_DEMAND.search(folded))
    if A_WISH.search(folded) and (not is_a_demand or A_WISH.match(folded) or "not required" in folded):
        return Section.WISHES
    if folded.endswith(".") or is_a_demand:
        return Section.PLAIN
    if Clause(folded, 0).is_negated:
        return Section.EXCLUSIONS
    if A_BENEFIT.search(folded):
        return Section.BENEFITS
    return Section.ABOUT_OTHERS if ABOUT_OTHERS.match(folded) else Section.PLAIN
