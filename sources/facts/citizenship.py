"""The standing that a clause demands of a candidate: citizenship, or the right to stay for good."""

from enum import Enum, auto

from sources.facts.clauses import HAS_A_VERB, Clause
from sources.facts.parties import A_WISH
from sources.facts.words import Substrings, pattern


class Standing(Enum):
    CITIZEN = auto()
    SETTLED = auto()  # A citizen, or anybody else who will never need a visa.


NATION = (
    r"(?:u\.? ?s\.?a?|united states|u\.?k\.?|eu|eea|nato|uae|american|british|french|dutch|swiss|german|saudi|emirati"
    r"|singapore|thai|greek|czech|israeli|filipino|new zealand|nz|[a-z]{2,}(?:ian|ish|ese|ean|can))"
)
CITIZEN = pattern(
    r"(?=c)(?<!corporate )(?<!global )(?<!good )(?<!senior )(?<!digital )(?<!dual )(?<!second )"
    r"citizen(?:s|ship)?\b(?! (?:develop|scien|engage|servic|and immigration))",
    rf"\b(?=\S+(?: \S+)? national){NATION} national(?:s|ity)?\b(?! (?:secur|lab|insur|origin|[a-z]+ (?:lab|serv)))",
    r"\bsingaporeans?\b(?! [a-z]+ (?:is|that)| compan| market)",
    r"nationalite|citoyen\w*|staats(?:burger|angehorig)\w*|nacionalidad|ciudadan\w+",
)
RESIDENT = pattern(
    r"permanent(?:ly)?[ -](?:legal )?residen|green[- ]?card|\b(?:u\.? ?s\.?|united states) persons?\b"
    r"|\b(?:l?prs?|ilr)\b"
    r"|refugee|\basyl|settled status|indefinite leave|protected (?:person|individual)|residente? permanente?"
    r"|(?:lawful|legal) resident"
)
STARTS_A_RESIDENT = Substrings(
    "permanent|green|us|u.|u s |united|lpr|pr|ilr|refugee|asyl|settled|indefinite|protected|resident|lawful|legal"
)
WORK_RIGHT = (
    r"(?:(?:authori[sz]ed|authori[sz]ation|rights?|eligible|eligibility|able|entitled|permitted|ability) to "
    r"(?:\w+ly |live and )?work|(?:work(?:ing)?|employment) (?:authori[sz]ation|rights?|eligibility))"
)
FOR_GOOD = r"(?:permanent(?:ly)?|indefinite(?:ly)?|unrestricted)"
RIGHT_FOR_GOOD = pattern(
    rf"\b{FOR_GOOD},? (?:(?:and|legal\w*|valid|full|current|ongoing|{FOR_GOOD}|{NATION}),? ){{0,3}}{WORK_RIGHT}",
    rf"{WORK_RIGHT}[^;]{{0,50}}?\b(?:permanently(?! resid| live| based)|indefinitely"
    r"|on an? (?:permanent|indefinite)(?:,? [\w-]+){0,2} basis"
    r"|without (?:any )?(?:time )?(?:restriction|limit)|now (?:and|or) in the future)",
    rf"{WORK_RIGHT}[^;]{{0,70}}?\bwithout (?:[a-z]+ ){{0,5}}?"
    r"(?:(?:employer|company) (?:support|assistance)|(?:employment|work) (?:permit|visa)|an? visa)",
    r"\bunbefristete\w* (?:arbeits|aufenthalts)",
)
# A demand reaches the standing only over words that join the two, so "must verify the citizenship of" is none.
JOINING = (
    r"(?:(?:be|being|are|is|hold\w*|have|has|possess|show|prove|provide|proof|evidence|verification|confirmation"
    r"|documentation|of|that|you|an?|the|all|to|as"
    r"|for"
    r"|either|one|sole|valid|current\w*|legal\w*|lawful|full|active|also|already|qualify|meet|definition|candidates?"
    r"|applicants?|individuals?|hires|employees|people|students|those|who|with|selected|open|available|hire|consider"
    rf"|accept|employ|or|applications|from|following|etre|de|la|die|eine|ser|tener|\(\w+\)|{NATION})[:,]? ){{0,10}}"
)
DEMAND_BEFORE = pattern(
    r"\b(?:must|(?:have|has|needs?|required|expected) to|shall|should|mandates?|demands?|requir(?:es?|ing|ements?)"
    r"|required(?=:)|only"
    r"|solely|exclusively|(?:limit|restrict|reserve)\w*(?: [\w-]+){0,3}? (?:to|for)|contingent (?:up)?on"
    r"|need|devez|mussen|musst|debes?)"
    rf":? {JOINING}[\"'“]?$"
)
DEMAND_AFTER = pattern(
    r"\b(?:required|requirement|mandatory|necessary|essential|needed|pre-?requisite|a condition|a must|only"
    r"|requise?|obligatoire|exigee?|erforderlich|voraussetzung|requerida|obligatoria|imprescindible)\b"
)
# An item of a list that names the standing and little else.
BARE = pattern(
    rf"\W*(?:(?:be|are|you are|hold|have|has|possess|proof of|eligibility:|citizenship:) )?(?:an? |the )?"
    rf"(?:sole |valid |current |full )?(?:(?:{NATION} )(?:citizen(?:ship)?|national(?:ity)?|person)|{FOR_GOOD}"
    rf"|citizen of (?:the )?{NATION}|(?<=citizenship: ){NATION})"
    r"(?:\W*$|,| or | and | with | \(|/| status| due| for | -|(?<=ent) |(?<=ed) |(?<=ly) )"
)
SUPPOSED = pattern(r"\b(?:if|unless|except for|other than)\b[^,]*$")
TURNED_AWAY = pattern(
    r"\b(?:non[- ]?(?:u\.?s\.?[ -])?citizens?"
    r"|(?:without|(?:who|that) (?:are|is)(?: not|n't)(?: an?)?) (?:\S+ ){0,2}citizen)"
)
SHUT_OUT = pattern(r"\b(?:closed to|rejected|excluded|disqualified|barred|prohibited)\b")
NO_DEMAND = pattern(
    r"regard(?:less)? (?:to|of)|irrespective|discriminat|equal (?:employment )?opportunit|on the basis of|\bsex\b"
    r"|religio"
    r"|\b(?:may|might|could)\b(?! apply| be (?:considered|hired|employed)| access| hold| obtain)|\bwhether\b"
    r"|\b(?:some|certain|most|select|many|those) (?:\w+ ){0,3}"
    r"(?:positions|roles|jobs|projects|programs|cases|contracts)"
    r"|\b(?:positions|roles|jobs) (?:with|that|which|requiring|involving)|\b(?:is|are) (?:defined|considered) (?:as|u)"
    r"|(?:disclose|indicate|state|declare|confirm|provide|list) (?:your|their) (?:\w+ )?(?:citizenship|nationality)"
)
# What lets in somebody who is neither citizen nor resident.
ANY_PERMIT = pattern(
    r"\b(?:or|ou|oder)\b.{0,70}?(?:visa|permit|authori[sz]|right to work|work(?:ing)? rights"
    r"|eligible to (?:work|obtain the)"
    r"|licen[sc]e|immigration status|erlaubnis|titre de sejour|international student)",
    r"(?:visa|permit)(?: holders?)?,? or\b",
)


def standing_in(clause: Clause, sentence: str) -> Standing | None:
    """What the clause demands. `sentence` holds it with the alternatives that stand beside it."""
    text = clause.text
    mentions = filter(None, (CITIZEN.search(text), RESIDENT.match_at(STARTS_A_RESIDENT, text)))
    mention = min(mentions, key=lambda match: match.start(), default=None)
    for_good = None if mention else RIGHT_FOR_GOOD.search(text)
    found = mention or for_good
    if not found or not is_demanded(clause, found.start()) or NO_DEMAND.search(text):
        return None
    if for_good:
        return Standing.SETTLED
    if ANY_PERMIT.search(RIGHT_FOR_GOOD.sub("", sentence)):
        return None
    return Standing.SETTLED if RESIDENT.match_at(STARTS_A_RESIDENT, sentence) else Standing.CITIZEN


def is_a_wish(text: str, at: int) -> bool:
    wish = A_WISH.search(text, 0, at + 70)
    return wish is not None and not DEMAND_AFTER.search(text, at, wish.start()) and "must" not in text[:at]


def is_demanded(clause: Clause, at: int) -> bool:
    text = clause.text
    if TURNED_AWAY.search(text):
        return clause.is_negated != bool(SHUT_OUT.search(text)) and not DEMAND_AFTER.search(text, at)
    if clause.answer is False or SUPPOSED.search(text, 0, at) or is_a_wish(text, at):
        return False
    if demand := DEMAND_BEFORE.search(text, max(0, at - 120), at):
        # A later negation is of something else: "must be a citizen, and not on leave".
        return not Clause(text[:at], 0).denies(demand.start())
    if clause.denies(at) or (text.endswith(":") and not clause.answer):
        return False
    beside_a_clearance = "clearance" in text and not HAS_A_VERB.search(text)
    return bool(clause.answer or beside_a_clearance or DEMAND_AFTER.search(text, at, at + 110) or BARE.match(text))
