"""Where the work is done: the vendor's field, then the places and the title, then the text."""

from functools import lru_cache

from sources.adapters.types import Posting
from sources.facts.clauses import clause_at
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean, folded_label
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, Substrings, pattern, words

FROM_VENDOR = Rule("work_mode.vendor", 1)
FROM_LABEL = Rule("work_mode.label", 1)
FROM_TEXT = Rule("work_mode.text", 4)

CLAUSE = 70  # Characters.
WORK_MODES = ("hybrid", "remote", "onsite")

# In each pattern a group is named for its mode.
MODE = (
    r"(?:(?P<hybrid>hybride?|hibrid[oa]|partially remote|teletravail partiel)"
    r"|(?P<remote>(?:fully |full |100% )?(?:remote|remot[oa]|virtual|teletravail)|work from home|wfh|home[- ]based"
    r"|anywhere)|(?P<onsite>on[ _-]?site|in[ -]office|in[ -]person|presencial|presentiel|vor ort))"
)
MAY_BE_A_MODE = Substrings("brid|remot|virtual|travail|home|wfh|anywhere|site|office|person|presen|vor ort")
IN_A_FIELD = words(rf"(?<!not )(?<!non-)(?<!no ){MODE}")
# "Remote Sensing" and "Hybrid Cloud" are subjects. A mode stands apart from the rest of a title.
IN_A_TITLE = Pattern(rf"(?:^|[(\[,|/:-] ?| (?=\S+$)){MODE}(?= ?(?:$|[)\],|/:(]|- )| (?:in|us|usa|uk|eu|only)\b)")
ROLE = r"(?:role|position|job|internship|opportunity|co-op)"
LABEL = (
    r"(?:work(?:place|ing)?|location|remote|role) (?:mode|model|arrangement|type|setting|location|style|status)"
    r"|workplace|arbeitsmodell|modalidad"
)
STATED = pattern(
    rf"#li-{MODE}",
    rf"\b(?:(?:this|the) {ROLE} (?:is|will be)|(?<=; )it is) "
    r"(?:an? )?(?:full[- ]time,? |based |located |fully |100% ){0,2}"
    rf"{MODE.replace('>', '_2>')}",
    rf"\b(?:this|it) is an? (?:[\w-]+,? ){{0,2}}?{MODE.replace('>', '_3>')}(?:,? [\w-]+)? {ROLE}",
    rf"(?:^location ?:|\b(?:{LABEL})(?: ?:|(?<=type))) ?{MODE.replace('>', '_4>')}\b",
    rf"\b(?:you|interns?) (?:will|must) (?:work|be working|be based) (?:fully |100% )?"
    rf"{MODE.replace('>', '_5>')}(?:ly)?\b",
    rf"\b(?:this|the) {ROLE} (?:can|may|will) be (?:done|performed|worked|completed) (?:fully )?(?P<remote_8>remotely)",
    r"\b(?:you|interns?)(?: will|'ll| must) be (?P<onsite_7>on[ -]?site|in[ -]person)\b",
    r"\b(?:work|follows?|requires?) an? (?P<hybrid_6>hybrid) (?:work(?:ing)? )?(?:schedule|model|arrangement)",
)
STARTS_A_STATEMENT = Substrings(
    "#li-|this |the |it is|location|work|remote|role|arbeitsmodell|modalidad|you |you'|intern|follow|require"
)
# After a mode, these make it one choice of several, a perk, or a word about something else.
NOT_SETTLED = Pattern(
    rf"[ ,]*(?:or|/) ?{MODE}|[- ](?:friendly|eligible|optional|possible)\b| (?:sites?|sensing|cloud|areas?|support)\b",
    r" (?:for )?(?:up to |the first |your first )?\w+ (?:weeks?|months?|days?) (?:a|per|each|every) year",
)
DAYS = r"(?:[1-4](?: ?- ?| to | or ))?(?:[1-5]|one|two|three|four|five)"
A_WEEK = r"(?: a | per | each |/)week"
OFFICE_DAYS = pattern(
    rf"\b(?:office|on-?site|in[- ]person)\b[^.;]{{0,40}}?\b(?P<after>{DAYS})\+?(?: \(\d\))? days?{A_WEEK}",
    rf"\b(?P<before>{DAYS})\+? days?{A_WEEK},? (?:(?:in|at|from|on)\b[^.;]{{0,25}}?(?:office|site|person)|onsite)",
    rf"\bwork (?:from home|remotely) (?:up to )?(?!5|five)(?P<at_home>{DAYS}) days?{A_WEEK}",
    rf"\bhybrid\b[^.;]{{0,40}}?\b(?P<hybrid>{DAYS})\+? days? (?:in (?:the |our )?office|on-?site)",
)
OFFICE_WEEKDAYS = pattern(
    r"\b(?:(?:in|from|at) (?:the|our) office|on[ -]?site|in[ -](?:person|office)),? (?:from )?"
    r"(?:(?P<all>monday(?: ?- ?| to | through )friday)|(?:mon|tues)day(?=.*(?:home|remote)))"
)
SOME_DAYS = pattern(rf" (?:for |up to )*(?!5|five){DAYS} days?{A_WEEK}")
# "A hybrid role that combines coding with sales" is about the work, not its place.
MIXED_DUTIES = Pattern(r"hybrid \w+\b.{0,40}?\b(?:combin|blend|spanning|part )(?!.{0,40}(?:office|remote|home|site))")
NOT_THE_RULE = words(r"lunch\w*|meals?|if|unless|(?:many|some|most) (?:people|of us)|part[- ]time")
CONDITION = words(r"if|whether|unless|when")
ALSO_HYBRID = words(r"an? hybrid")


def work_mode_of(posting: Posting, text: Text) -> Finding[str] | None:
    if mode := mode_in_field(posting.workplace):
        return FROM_VENDOR.found(mode, "workplace", clean(posting.workplace))
    for place in posting.places:
        if mode := mode_in_field(place.text):
            return FROM_LABEL.found(mode, "places", clean(place.text))
    if mode := mode_in_title(posting.title):
        return FROM_LABEL.found(mode, "title", clean(posting.title))
    for passage in text.passages(Topic.WORK_MODE):
        if found := read_work_mode(passage.text):
            return found
    return None


@lru_cache(8192)
def mode_in_field(words: str) -> str | None:
    folded = folded_label(words)
    if not MAY_BE_A_MODE.found_in(folded):
        return None
    modes = {match.lastgroup for match in IN_A_FIELD.finditer(folded)}
    return next((mode for mode in WORK_MODES if mode in modes), None)


@lru_cache(16384)
def mode_in_title(title: str) -> str | None:
    folded = folded_label(title)
    match = IN_A_TITLE.search(folded) if MAY_BE_A_MODE.found_in(folded) else None
    return match.lastgroup if match else None


@lru_cache(REMEMBERED)
def read_work_mode(passage: str) -> Finding[str] | None:
    for sentence, folded in sentences(passage):
        if found := stated_mode(folded) or mode_by_office_days(folded):
            mode, at = found
            return FROM_TEXT.found(mode, "description", excerpt(sentence, at))
    return None


def stated_mode(sentence: str) -> tuple[str, int] | None:
    match = STATED.match_at(STARTS_A_STATEMENT, sentence) if MAY_BE_A_MODE.found_in(sentence) else None
    if not match or MIXED_DUTIES.search(sentence) or NOT_SETTLED.match(sentence, match.end()):
        return None
    if not match[0].startswith("#") and CONDITION.search(sentence, max(0, match.start() - CLAUSE), match.start()):
        return None
    mode = str(match.lastgroup).partition("_")[0]
    # "This role is in-office on a hybrid schedule", or "on site three days a week".
    following = sentence[match.start() : match.end() + CLAUSE]
    by_days = mode_by_office_days(following) if mode == "onsite" else None
    if mode == "onsite" and ALSO_HYBRID.search(following) and "not" not in following:
        mode = "hybrid"
    if mode == "remote" and SOME_DAYS.match(sentence, match.end()):
        mode = "hybrid"
    return by_days[0] if by_days and mode == "onsite" else mode, match.start()


def mode_by_office_days(sentence: str) -> tuple[str, int] | None:
    match = OFFICE_DAYS.search(sentence) or OFFICE_WEEKDAYS.search(sentence) if "day" in sentence else None
    if not match or NOT_THE_RULE.search(sentence):
        return None
    clause, _ = clause_at(sentence, match.start())
    if clause.is_negated:
        return None
    is_every_day = match.lastgroup == "all" or match[match.lastgroup or 0] in ("5", "five")
    return "onsite" if is_every_day else "hybrid", match.start()
