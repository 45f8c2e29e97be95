"""Whether one clause says that the employer sponsors a visa. True and False are statements, and None is silence."""

from functools import lru_cache

from msgspec.structs import replace

from sources.facts.citizenship import WORK_RIGHT
from sources.facts.clauses import FIRST_AUXILIARY, Clause, blank
from sources.facts.text import REMEMBERED
from sources.facts.words import pattern, word_set, words

# What the clause speaks of.
VISA = r"(?:visas?|visum\w*|visados?|h-?1-?bs?|immigration|work permits?|green cards?|[fj]-?1|cpt|stem opt|i-983)"
SPONSORING = pattern(r"spons[oe]r(?!ed (?:by|program|event))\w*|parrain\w+|patrocin\w+")
VISA_HELP = pattern(
    rf"\b{VISA}(?: (?:and|&|or) \w+|[ -]related)?[ -]?(?:support|assistance|transfers?|petitions?|unterstutzung)\b",
    rf"\b{VISA} (?:(?:can|will|may|cannot|can't|won't)(?: not)? be|(?:are|is)(?: not)?) (?:supported|arranged)\b",
    r"\b(?:support|assist|help|unterstutz|back(?= )|fil[ei]|petition|provid|offer|cover|handl|arrang|will apply"
    r"|(?<!you )will secure|take care|take over|transfer)\w* "
    r"(?:(?:you|dich|sie|of|with|for|in|the|your|an?|any|new|existing|work|employment"
    r"|obtain\w*|get\w*|bei\w*|deinem) ){0,5}"
    rf"{VISA}\b",
)
VISA_HOLDERS = pattern(rf"\b(?:{VISA}|opt ?(?:/|or|and|,)|on opt)")
NOTHING_BUT_A_VISA = pattern(rf"\W*(?:sorry, )?no (?:work )?{VISA}(?: candidates| holders)?(?: please)?(?:\W*$|,| or )")
ONLY_WITHOUT_A_VISA = pattern(
    r"\b(?:only\b.{0,60}? who (?:\w+ ?)?|must )(?:not|n't) (?:need|require) (?:an? |any )?(?:\w+ )?(?:visa|work permit)"
)
IMMIGRATION = words(
    VISA, r"skilled worker|sponsor(?:ship)? licence|permis de travail|opt|international|foreign|overseas", WORK_RIGHT
)
OTHER_SPONSORSHIP = pattern(
    r"\b(?:executive|event|brand|corporate|project|bank|bin|marketing|clearance|(?<!a )licen[sc]e|conference|tuition"
    r"|gym"
    r"|equipment|certification|education|study|business|sports?|our|their|its|with) sponsors?\b",
    r"\b(?:executive|event|brand|project|bank|bin|marketing|clearance|licen[sc]e|conference|tuition|gym|equipment"
    r"|certification|education|study|sports?) sponsorships?",
    r"\b\w++[- ]sponsored(?<!be sponsored)(?<!not sponsored)(?<!are sponsored)(?<!is sponsored)"
    r"(?<!fully sponsored)"
    r"(?! (?:work |employment )?(?:visa|immigration|work auth))",
    r"sponsor\w*(?: (?!visa|immigr|work\b|employ)[\w.-]+(?:(?:,| and| or)? \d++){0,4}+){0,7}?"
    r" (?:clearances?|banks?|events?|certifications?"
    r"|(?<!sponsor )(?<!sponsorship )licen[sc]es?|conferences?|qualifications?|degrees?|exams?)\b",
    r"visa(?:,| or| and|/) ?(?:mastercard|amex)|mastercard(?:,| or| and|/) ?visa|visa (?:inc|is an?)\b",
)
# Where nothing in the line is of immigration, the next word shows what is sponsored: nothing else, or a person.
FOLLOWS_SPONSORING = word_set(
    "aren't doesn't don't would do does should must "
    "is are was has will can cannot can't won't isn't may not available unavailable offered provided needs required "
    "now at in either and or if as because but from to for of this these any anyone you applicants candidates interns "
    "individuals people employees workers students new qualified eligible exceptional strong need today currently"
)
# An offer that names no visa is of one only if it names nothing else: just whom it is for, and when.
BESIDE_A_BARE_OFFER = FOLLOWS_SPONSORING | word_set(
    "a an the our your all some certain select right suitable successful outstanding selected top best those who that "
    "it one we be being also still fully full again here there where when on with upon after subject depending "
    "possible considered included given supported covered an option possibility case by basis "
    "role roles position positions job jobs opening vacancy opportunity program programme internship internships "
    "applicant candidate hire hires graduates talent require requires needed necessary applicable eligibility "
    "meet qualify requirements criteria conversion year time relocation relocate relocating move work working "
    "employment employer company us usa uk eu u s yes offer offers offering provide provides providing include "
    "includes including consider considering support supports assistance help receive get about"
)
ALSO_SPONSORED = words(r"clearances?|licen[sc]\w+|exams?|certifications?|tuition|study leave|series \d+")
NEXT_WORD = pattern(r" ([a-z']+)")
SOLD_OR_WON = pattern(
    r"\b(?:sell|sales|sold|win|secur|negotiat|pitch|partner|brand|revenue|deal|donor|fundrais|market)"
)

# The candidate's need of it.
NEEDS_IT = pattern(
    r"\b(?:requir(?:e|es|ing)|need(?:s|ing)?|seek(?:s|ing)?|rel(?:y|ies|ying) on|depend(?:s|ent|ing)? (?:up)?on)\b"
    r"(?! to\b(?! be sponsored))(?:(?! without | no | not )[^;]){0,70}$"
)
IS_NEEDED = pattern(r"\w* (?:needs?|requests?|requirements?(?!:)|(?:is |will be )?(?:not )?(?:required|needed))\b")
MUST_NOT_NEED = pattern(r"(?:\bnot|n't|\bnever|\bcannot|\bnor|\bwithout|\bno)\b[^;]{0,35}$")
ADMITS = words(
    r"consider\w*|eligible|accept\w*|hir(?:e|ed|ing)|tak(?:e|ing)|apply|welcomed?|encouraged|open to|employ|support\w*",
    r"proceed|moved? forward|advanced?|progress\w*",
    r"interview\w*|accommodate\w*|qualify|available|provide\w*|offer\w*|help|assist",
    r"fit|for you|suitable|entertain\w*|review\w*|selected",
)
WELCOMES = words(
    r"welcomed?|encouraged|(?:will|can|may) (?:\w+ )?(?:be considered|apply|help|assist|provide)|open to|accept",
    r"we\b.{0,25}?\b(?:sponsor|provide|offer|support|help)",
)
REJECTS = words(
    r"ineligible|reject\w+|disqualif\w+|excluded?|declined?|discontinued|suspended|ended|stopped|paused|ceased",
    r"withdrawn|out of the question|(?:falls?|is|lies) (?:outside|beyond)|off the table|impossible|prohibit\w+"
    r"|preclude\w*|prevents?|unavailable",
    r"lacks?|refus\w+|out of scope|closed to|too \w+ to|rules? out|ruled out|abolished",
    r"on (?:hold|pause)|frozen|cancell?ed|eliminated|halted",
)
DENIED_VERB = words(r"not|\w+n't|never")
# To deny one of these is no refusal.
DETERS = words(r"(?:stop|deter|discourage|keep|prevent) you|hold you back|put you off|against you")
A_HINDRANCE = words(
    r"problem|an issue|barrier|obstacle|concern|deal-?breaker|hesitate|shy|worry|afraid|refus\w+|ruled? out",
    r"out of the question|off the table|impossible|stopped|paused|frozen|suspended|discontinued",
    DETERS.source,
)

# The employer's offer of it.
GRANTS = words(
    r"offer\w*|provid\w+|includ\w+|eligible|open to|support\w*|consider\w*|cover\w*|availab\w+|possible|given|issue",
    r"help\w*|assist\w*|handle|arrange\w*|receive|get|an option|on the table|(?:comes?|role|job|position) with"
    r"|sponsored|licensed",
    r"(?:we|can|will|ll|do|does|may|also|just|and|\w+ly) sponsor|sponsors",
    r"will (?:apply|secure|file|petition)|take care|is\W*$",
    r"(?:able|willing|happy|glad|pleased|prepared|ready|proud|position|ability|eager|plans?|intends?) to sponsor",
    r"bieten|unterstutz\w+|moglich|offrons|proposons|ofrecemos|disponible",
)
ONLY_IMAGINED = pattern(
    r"(?:would|'d) (?:love|like)|\b(?:wish|hope|used to|previously|in the past|formerly|was|were)\b"
)
A_DUTY = words(
    r"experience (?:with|in)|knowledge of|manag(?:e|ing)|coordinat\w+|administer\w*|oversee|advis\w+|prepar\w+",
    r"draft\w*|clients|customers|immigrants|questions?|indicate|tell us|let us know|disclose|you will (?:help|support)",
    r"(?:expand|scale|build|design|develop|lead|own|run|drive|improve) (?:our |the |global )*(?:immigration|visa)",
)
# A line in a list of benefits.
LISTED = pattern(
    rf"\W*(?:(?:[\w-]+,? ){{1,4}}(?:and|&|\+) |[^:]*, (?:and )?|\w+: )?(?:full |work |u\.?[sk]\.? )?{VISA}"
)
NOT_AN_ITEM = pattern(r"[:?]|\b(?:policy|statement|information|status|specialist|manager|team|n/a|tbd)\b")

# Which roles it is for.
HEDGE = pattern(
    r"\b(?:every|all|some|certain|select|most|many|specific) (?:\w+ ){0,2}(?:role|position|case|job|location|visa type)"
    r"|(?:every|all) candidate(?!s? must)|\bnot always|regard(?:less)? (?:of|to)|irrespective|with or without"
)
UNSURE = pattern(r"guarantee|promise|whether|\b(?:may|might) (?:or may )?not\b(?! require| need)")
THIS_ROLE = words(
    r"(?:this|these) (?:\w+ )?(?:role|position|job|one|opening|program\w*|vacancy|opportunity)s?|intern(?:ship)?s?|here"
)
OTHER_ROLES = pattern(
    r"\b(?:senior|experienced|other|full[- ]time|permanent) (?:\w+ )?(?:roles|positions|hires|staff|employees)"
)
KEPT_FOR_OTHERS = pattern(r"\b(?:(?:reserved|limited|restricted|only) (?:\w+ )?(?:for|to)) (?:senior|experienced)\b")
HIRES = words(
    r"(?:in)?eligible|consider(?:ed|ing)?|accept(?:ed|ing)?|hir(?:e|ing)|employ|support(?:ed)?|a (?:match|fit)"
)
NOT_OF_HOLDERS = pattern(
    r"discriminat|immigration status|without|\b(?:not|n't) (?:\w+ )?(?:have|hold|need)|relocation|housing"
)
# A denial that is made of these words alone names nothing of its own, so it denies what was just spoken of.
NAMES_NOTHING = word_set(
    "we it this that these they one is are am do does can cannot will not no longer don't doesn't can't won't isn't "
    "aren't currently unfortunately sadly sorry regret just right now at the time moment present for on in of so to be "
    "able unable offer offered provide provided support available unavailable possible eligible ineligible qualify "
    "covered included role roles position positions job vacancy opening program programme intern interns internship "
    "internships year them here anymore any more an option something"
)
WORDS = pattern(r"[a-z']+")


def sponsors(clause: Clause, line: str) -> bool | None:
    """`line` is the folded line that holds the clause."""
    clause = replace(clause, text=without_other_sponsorship(clause.text))
    text = clause.text
    at = mention_in(text, line)
    if at is None and ONLY_WITHOUT_A_VISA.search(text):
        return False
    if at is None and not clause.is_negated and "no " not in text:
        return None
    if UNSURE.search(text) or (HEDGE.search(text) and not THIS_ROLE.search(text)):
        return None
    if at is None:
        return False if turns_away_visa_holders(clause) else None
    need = NEEDS_IT.search(text, 0, at)
    if need or IS_NEEDED.match(text, at):
        return outcome_of_need(clause, need.start() if need else None)
    if clause.denies(at):
        return None if A_HINDRANCE.search(text) else False
    if REJECTS.search(text) or KEPT_FOR_OTHERS.search(text):
        return False
    return (is_an_offer(clause) and not names_something_else(text, at, line)) or None


def names_something_else(text: str, at: int, line: str) -> bool:
    """As in "We sponsor students at local universities", or "CPA sponsorship is available"."""
    mention = SPONSORING.match(text, at)
    if mention is None or IMMIGRATION.search(text):
        return False
    if ALSO_SPONSORED.search(line) and not IMMIGRATION.search(line):
        return True
    is_a_noun = mention[0].startswith("sponsorship")
    before = WORDS.findall(text, 0, at)[-1:] if is_a_noun else []
    return not BESIDE_A_BARE_OFFER.issuperset(before + WORDS.findall(text, mention.end()))


@lru_cache(REMEMBERED)
def without_other_sponsorship(text: str) -> str:
    return OTHER_SPONSORSHIP.sub(blank, text) if "sponsor" in text or "visa" in text else text


def mention_in(text: str, line: str) -> int | None:
    """Where a clause speaks of sponsoring a visa."""
    mention = SPONSORING.search(text)
    if mention and not (IMMIGRATION.search(text) or IMMIGRATION.search(without_other_sponsorship(line))):
        following = NEXT_WORD.match(text, mention.end())
        is_of_a_person = not following or following[1] in FOLLOWS_SPONSORING
        if not is_of_a_person or mention[0] in ("sponsors", "sponsorships") or SOLD_OR_WON.search(text):
            return None
    mention = mention or VISA_HELP.search(text)
    return mention.start() if mention else None


def is_an_offer(clause: Clause) -> bool:
    text = clause.text
    if A_DUTY.search(text) or ONLY_IMAGINED.search(text) or (OTHER_ROLES.search(text) and not THIS_ROLE.search(text)):
        return False
    is_an_item = LISTED.match(text) and not FIRST_AUXILIARY.search(text) and not NOT_AN_ITEM.search(text, 9)
    return bool(clause.answer or GRANTS.search(text) or is_an_item)


def outcome_of_need(clause: Clause, need: int | None) -> bool | None:
    """Whether a candidate who needs sponsorship is taken. `need` is where the verb of needing stands."""
    text = clause.text
    if clause.answer is not None:
        return None  # "Will you need sponsorship? No" is a form for the candidate.
    if DETERS.search(text):
        return None
    if need is not None and (denial := MUST_NOT_NEED.search(text, 0, need)) and not ADMITS.search(denial[0]):
        return None if "if " in text[: denial.start()] else False
    main = clause.main
    if REJECTS.search(main):
        return None if DENIED_VERB.search(main) else False  # "It will not disqualify you" promises nothing.
    if clause.is_negated:
        return False if ADMITS.search(main) else None
    return True if WELCOMES.search(main) else None


def turns_away_visa_holders(clause: Clause) -> bool:
    """As in "We do not hire students on F-1 visas"."""
    text = clause.text
    if NOTHING_BUT_A_VISA.match(text):
        return True
    if not VISA_HOLDERS.search(text) or not clause.is_negated or NOT_OF_HOLDERS.search(text):
        return False
    return bool(HIRES.search(clause.main))


def takes_it_back(clause: Clause, previous: Clause, line: str) -> bool:
    """As in "We sponsor some roles, but not this one"."""
    if not clause.is_negated or not NAMES_NOTHING.issuperset(WORDS.findall(clause.text)):
        return False
    text = without_other_sponsorship(previous.text)
    at = mention_in(text, line)
    return at is not None and not NEEDS_IT.search(text, 0, at)
