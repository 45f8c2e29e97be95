"""The degrees that a posting asks a candidate to hold or to be studying for."""

import re
from enum import StrEnum
from functools import lru_cache

from sources.facts.clauses import clause_at
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean, folded_label
from sources.facts.parties import Party, party_at
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Substrings, pattern, words

FROM_TITLE = Rule("degrees.title", 1)
FROM_TEXT = Rule("degrees.text", 4)


class Degree(StrEnum):
    ASSOCIATE = "associate"
    BACHELOR = "bachelor"
    MASTER = "master"
    MBA = "mba"
    PHD = "phd"


ORDER = tuple(Degree)
# Two letters are a degree only in such company: "MS Excel" and "Boston, MA" are not.
SHORT = r"(?:b\.?[sa]|m\.?[sa]|ph\.?d|mba|[bm]\.?eng|bachelor|master)\b"
AS_A_DEGREE = rf"(?= in (?!person|office)| degree| student| candidate|(?: ?/ ?|,? or |, | and ){SHORT})"
AFTER_A_DEGREE = r"(?:(?<=[bm][sa]/)|(?<=[bm][sa] or )|(?<=[bm]\.[sa]\./)|(?<=phd/)|(?<=phd or )|(?<=bs, ))"
# Each group is named for its degree.
NAMED = words(
    r"(?P<associate>associate(?:'?s)? degree|associate's|associates?(?=(?: or |/)bachelor)|bac ?\+ ?2)",
    r"(?P<bachelor>bachelor(?:'?s|s'|studiums?|abschluss|arbeit)?|undergrad(?:uate)?s?|b\.?sc|b\.?eng|b\.?tech|b\.s"
    r"|(?:(?<=toward a )|(?<=towards a )|(?<=pursuing a )|(?<=hold a )|(?<=have a ))b[sa]"
    rf"|licenciatura|baccalaureate|baccalaureat en|bac ?\+ ?3|(?:bs|b\.?a)\.?{AS_A_DEGREE}|{AFTER_A_DEGREE}b[sa])",
    r"(?P<mba>mba|master(?:'?s)? (?:of|in) business administration)",
    r"(?P<master>(?<!scrum )master(?:'s|s'|s(?! of (?!sci|eng|art)| the| at)|studiums?|abschluss|arbeit|student\w*"
    r"| (?:of (?:science|engineering|arts)|degree|thesis|student|[12]|en|in(?! the| your)))|m\.?sc|m\.?eng|m\.?tech"
    rf"|m\.s|maestria|maitrise en|bac ?\+ ?(?:4 ?/ ?)?5|(?<!\d )(?:ms|m\.a|(?<!, )ma)\.?{AS_A_DEGREE}"
    rf"|{AFTER_A_DEGREE}m[sa](?! (?:office|excel|sql)))",
    r"(?P<phd>ph\.? ?d|doctorate|(?<!post-)(?<!post )doctoral|doctorat|doctorado|doktorand\w*)",
)
MASTER_IN_A_TITLE = pattern(r"\bms(?= intern|\)|$)|\(ms\b(?! [a-z])")
# A degree that the employer pays for, or that the role leads to, is not asked for.
A_BENEFIT = pattern(
    r"tuition|reimburs|scholarship|benefits include|loan"
    r"|\b(?:fund(?:s|ing)?|pay(?:s|ing)?|sponsor\w*|support|assistance)"
    r" (?:for |towards? |of )?(?:an?|your)\b|(?:opportunity|option|chance) to (?:pursue|earn|study|complete)"
)
MAY_BE_A_BENEFIT = Substrings("tuition|reimburs|scholar|benefits|loan|fund|pay|sponsor|support|assist| to ")
NOT_NEEDED = pattern(
    r"requir|requisite|mandatory|essential|a must|matter|important|necessar|need|eligible|consider|accept|open to"
    r"|apply|expect|care|have to|must not|for\b|not\W*$"
    r"|^(?:and |just )?not "
)
WE_DO_NOT = pattern(r"\W*(?:unfortunately,? )?we\b")
SENT_ELSEWHERE = pattern(
    r"\b(?:apply|see|visit|check)\b.{0,20}\b(?:other|separate|different|instead)\b",
    r"\b(?:should|please) (?:see|visit|check|look at|refer to|apply (?:to|for|through) (?:our|the)(?! role| posit))\b",
)
# A sentence with none of these has nobody else in it, no benefit and no negation.
DOUBT = Substrings(
    "not|no |n't|without|ineligible|except|exclud|kein| our |we |team|ed by |has |whose|their|your |alongside"
    "| assist |beside"
    "|next to|among|tuition|learn from|mentor|funding|teach|advis|supervis|recruit|tutor|report|reimburs|scholarship"
    "|pay"
    "|sponsor|support|assistance|loan|opportunity to|option to|chance to|separate|different|instead|our other|help"
    "|serve"
    "|work with|working with|closely with|collaborat|partner|pair|under the|benefits|guidance|access to|home to"
    "|group of|unnec| on to|alumni|former|you'll|you will|join"
)
# "PhD chemists" are colleagues, but for a sentence that seeks them.
DESCRIBES_COLLEAGUES = pattern(
    r"(?:-level)? (?:[a-z]+ists|researchers|engineers|colleagues|mentors|founders|experts)\b"
)
SEEKS = Substrings("looking for|seek|hiring|open to")
MAY_BE_IN_A_TITLE = Substrings(
    "associate|bac|bs|ba|b.|beng|btech|ms|m.|mba|master|meng|mtech|maestr|maitr|ma |ma/|/ma|under|licenc|ph|doct|dokt"
)
STARTS_A_DEGREE = Substrings(
    "associate|ba|b.|bs|btech|beng|ma|m.|ms|mba|mtech|meng|undergrad|licenc|phd|ph.|ph d|doct|dokt"
)
TEACHES = pattern(r"\b(?:mentor|teach|advis|supervis|recruit|tutor)\w* (?:(?:and|of|our|\w+ate) )*$")


def degrees_of(title: str, text: Text) -> Finding[tuple[Degree, ...]] | None:
    if found := degrees_in_title(title):
        return found
    if Topic.DEGREE not in text.cues:
        return None
    findings = [found for passage in text.passages(Topic.DEGREE) if (found := read_degrees(passage.text))]
    return joined(findings)


@lru_cache(16384)
def degrees_in_title(title: str) -> Finding[tuple[Degree, ...]] | None:
    folded = folded_label(title)
    if not MAY_BE_IN_A_TITLE.found_in(folded):
        return None
    degrees = {match.lastgroup for match in named_in(folded)}
    if "intern" in folded and MASTER_IN_A_TITLE.search(folded.replace(", ms", "")):
        degrees.add(Degree.MASTER)
    if not degrees or "recruit" in folded or "admissions" in folded:
        return None
    return FROM_TITLE.found(tuple(degree for degree in ORDER if degree in degrees), "title", clean(title))


@lru_cache(REMEMBERED)
def read_degrees(passage: str) -> Finding[tuple[Degree, ...]] | None:
    findings = []
    for sentence, folded in sentences(passage):
        matches = [match for match in named_in(folded) if not describes_colleagues(folded, match.end())]
        if matches and DOUBT.found_in(" " + folded):
            matches = [match for match in matches if is_asked_for(folded, match.start())]
        if matches:
            named = {match.lastgroup for match in matches}
            degrees = tuple(degree for degree in ORDER if degree in named)
            findings.append(FROM_TEXT.found(degrees, "description", excerpt(sentence, matches[0].start())))
    return joined(findings)


def named_in(folded: str) -> list[re.Match[str]]:
    return [match for _, start, _ in STARTS_A_DEGREE.places_in(folded) if (match := NAMED.match(folded, start))]


def describes_colleagues(folded: str, end: int) -> bool:
    return bool(DESCRIBES_COLLEAGUES.match(folded, end)) and not SEEKS.found_in(folded)


def is_asked_for(folded: str, start: int) -> bool:
    clause, at = clause_at(folded, start)
    if MAY_BE_A_BENEFIT.found_in(clause.text) and A_BENEFIT.search(clause.text):
        return False
    if TEACHES.search(clause.text, 0, at) or party_at(clause, at) is Party.OTHERS:
        return False
    if clause.lacks(at) or "whether" in clause.text[:at] or SENT_ELSEWHERE.search(clause.text):
        return False
    # "A master's is preferred but not required" keeps its degree: the denial is a clause of its own.
    return not (clause.is_negated and (NOT_NEEDED.search(clause.text) or WE_DO_NOT.match(clause.text)))


def joined(findings: list[Finding[tuple[Degree, ...]]]) -> Finding[tuple[Degree, ...]] | None:
    """Every degree named, with the evidence of each sentence that added one."""
    if len(findings) < 2:
        return findings[0] if findings else None
    named: set[Degree] = set()
    evidence = []
    for found in findings:
        if not named.issuperset(found.value):
            named.update(found.value)
            evidence.append(found.evidence)
    return FROM_TEXT.found(tuple(degree for degree in ORDER if degree in named), "description", " … ".join(evidence))
