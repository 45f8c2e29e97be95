"""The degrees that a posting asks a candidate to hold or to be studying for."""

from enum import StrEnum
from functools import lru_cache

from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, fold, words

FROM_TITLE = Rule("degrees.title", 1)
FROM_TEXT = Rule("degrees.text", 1)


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
    r"(?P<associate>associate(?:'?s)? degree|associate's|bac ?\+ ?2)",
    r"(?P<bachelor>bachelor(?:'?s|s'|studium|abschluss|arbeit)?|undergrad(?:uate)?s?|b\.?sc|b\.?eng|b\.?tech|b\.s"
    rf"|licenciatura|baccalaureate|baccalaureat en|bac ?\+ ?3|(?:bs|b\.?a)\.?{AS_A_DEGREE}|{AFTER_A_DEGREE}b[sa])",
    r"(?P<mba>mba|master(?:'?s)? (?:of|in) business administration)",
    r"(?P<master>(?<!scrum )master(?:'s|s'|s(?! of (?!sci|eng|art)| the| at)|studium|abschluss|arbeit|student\w*"
    r"| (?:of (?:science|engineering|arts)|degree|thesis|student|[12]|en|in(?! the| your)))|m\.?sc|m\.?eng|m\.?tech"
    rf"|m\.s|maestria|maitrise en|bac ?\+ ?(?:4 ?/ ?)?5|(?<!\d )(?:ms|m\.a|(?<!, )ma)\.?{AS_A_DEGREE}"
    rf"|{AFTER_A_DEGREE}m[sa](?! (?:office|excel|sql)))",
    r"(?P<phd>ph\.? ?d|doctorate|(?<!post-)(?<!post )doctoral|doctorat|doctorado|doktorand\w*)",
)
MASTER_IN_A_TITLE = Pattern(r"\bms(?= intern|\)|$)|\(ms\b(?! [a-z])")
NOT_ASKED_FOR = Pattern(
    r"tuition|reimburs|founded by|our (?:founders?|team (?:of|includes|has))|team of|alongside|reports? to"
    r"|not (?:required|necessary|needed|eligible)|(?:do not|don't) (?:need|require)"
    r"|\bno (?:\S+ ){1,3}(?:required|needed)"
)


def degrees_of(title: str, text: Text) -> Finding[tuple[Degree, ...]] | None:
    if found := degrees_in_title(title):
        return found
    findings = [found for passage in text.passages(Topic.DEGREE) if (found := read_degrees(passage.text))]
    return joined(findings)


@lru_cache(16384)
def degrees_in_title(title: str) -> Finding[tuple[Degree, ...]] | None:
    folded = fold(clean(title))
    degrees = {match.lastgroup for match in NAMED.finditer(folded)}
    if "intern" in folded and MASTER_IN_A_TITLE.search(folded.replace(", ms", "")):
        degrees.add(Degree.MASTER)
    if not degrees or "recruit" in folded or "admissions" in folded:
        return None
    return FROM_TITLE.found(tuple(degree for degree in ORDER if degree in degrees), "title", clean(title))


@lru_cache(REMEMBERED)
def read_degrees(passage: str) -> Finding[tuple[Degree, ...]] | None:
    findings = []
    for sentence, folded in sentences(passage):
        matches = list(NAMED.finditer(folded))
        if matches and not NOT_ASKED_FOR.search(folded):
            named = {match.lastgroup for match in matches}
            degrees = tuple(degree for degree in ORDER if degree in named)
            findings.append(FROM_TEXT.found(degrees, "description", excerpt(sentence, matches[0].start())))
    return joined(findings)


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
