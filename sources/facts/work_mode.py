"""Where the work is done: the vendor's field, then the places and the title, then the text."""

from functools import lru_cache

from sources.adapters.types import Posting
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, fold, words

FROM_VENDOR = Rule("work_mode.vendor", 1)
FROM_LABEL = Rule("work_mode.label", 1)
FROM_TEXT = Rule("work_mode.text", 1)

WORK_MODES = ("hybrid", "remote", "onsite")

# In each pattern a group is named for its mode.
MODE = (
    r"(?:(?P<hybrid>hybride?|hibrid[oa]|partially remote|teletravail partiel)"
    r"|(?P<remote>(?:fully |full |100% )?(?:remote|remot[oa]|virtual|teletravail)|work from home|wfh|home[- ]based"
    r"|anywhere)|(?P<onsite>on[ _-]?site|in[ -]office|in[ -]person|presencial|presentiel|vor ort))"
)
IN_A_FIELD = words(rf"(?<!not )(?<!non-)(?<!no ){MODE}")
# "Remote Sensing" and "Hybrid Cloud" are subjects. A mode stands apart from the rest of a title.
IN_A_TITLE = Pattern(rf"(?:^|[(\[,|/:-] ?| (?=\S+$)){MODE}(?= ?(?:$|[)\],|/:(]|- )| (?:in|us|usa|uk|eu|only)\b)")
ROLE = r"(?:role|position|job|internship|opportunity)"
STATED = Pattern(
    rf"#li-{MODE}",
    rf"\b(?:this|the) {ROLE} (?:is|will be) (?:an? )?(?:full[- ]time,? |based |fully |100% )?"
    rf"{MODE.replace('>', '_2>')}",
    rf"\bthis is an? (?:[\w-]+,? ){{0,2}}?{MODE.replace('>', '_3>')}(?:,? [\w-]+)? {ROLE}",
    rf"^(?:location|work(?:place| mode| model| arrangement| type| setting)) ?: {MODE.replace('>', '_4>')}\b",
)
OFFICE_DAYS = Pattern(
    r"\b(?:office|on-?site|in[- ]person)\b[^.;]{0,40}?\b(?P<after>[1-5]|one|two|three|four|five)\+?(?: \(\d\))? days?"
    r"(?: a | per |/)week",
    r"\b(?P<before>[1-5]|one|two|three|four|five)\+? days?(?: a | per |/)week,? (?:in|at|from|on)\b[^.;]{0,25}?"
    r"(?:office|site|person)",
)
# "A hybrid role that combines coding with sales" is about the work, not its place.
MIXED_DUTIES = Pattern(r"hybrid \w+\b.{0,40}?\b(?:combin|blend|spanning|part )(?!.{0,40}(?:office|remote|home|site))")
NOT_THE_RULE = words(r"not|lunch\w*|meals?|if|unless")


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
    modes = {match.lastgroup for match in IN_A_FIELD.finditer(fold(clean(words)))}
    return next((mode for mode in WORK_MODES if mode in modes), None)


@lru_cache(16384)
def mode_in_title(title: str) -> str | None:
    match = IN_A_TITLE.search(fold(clean(title)))
    return match.lastgroup if match else None


@lru_cache(REMEMBERED)
def read_work_mode(passage: str) -> Finding[str] | None:
    for sentence, folded in sentences(passage):
        if (match := STATED.search(folded)) and not MIXED_DUTIES.search(folded):
            mode = str(match.lastgroup).partition("_")[0]
        elif "week" in folded and (match := OFFICE_DAYS.search(folded)) and not NOT_THE_RULE.search(folded):
            mode = "onsite" if (match["after"] or match["before"]) in ("5", "five") else "hybrid"
        else:
            continue
        return FROM_TEXT.found(mode, "description", excerpt(sentence, match.start()))
    return None
