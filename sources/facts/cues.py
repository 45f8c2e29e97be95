"""The substrings that make a part of a description worth reading. A rule never sees a passage that has none."""

from enum import Enum, auto
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from sources.facts.money import CURRENCIES
from sources.facts.words import listed


class Topic(Enum):
    LEVEL = auto()
    TERM = auto()
    DEGREE = auto()
    SPONSORSHIP = auto()
    DEADLINE = auto()
    WORK_MODE = auto()
    PAY = auto()
    GRADUATION = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and runs for every cue found.


SEASONS = listed(
    "summer|fall|autumn|winter|spring|sommer|herbst|hiver|automne|printemps|été|Été|verano|otoño|invierno|primavera"
    "|semester"
)

# Only ASCII letters are lowered before the search, and entities are not decoded.
CUES = {
    Topic.LEVEL: listed(
        "+ years|+ yrs|years of|years' |years’ |years exp|ans d'exp|ans d’exp|jahre beruf|años de exp|new grad"
        "|recent grad|recent college|recent university|entry-level|entry level|this internship|this co-op"
    ),
    Topic.TERM: [
        cue
        for season in SEASONS
        for cue in (f"{season} ", f"{season}/", f"{season},", f"{season}&nbsp;", f"{season}\xa0", f"{season}<")
    ],
    Topic.DEGREE: listed(
        "bachelor|master's|master’s|master&|masters|master of|master in|master degree|master 1|master 2|masterstud"
        "|masterabschluss|máster|maestría|maîtrise|phd|ph.d|doctora|mba |mba,|mba<|mba)|mba.|mba/|undergrad"
        "|associate's|associate’s|associate degree|associates degree|b.s|m.s|bsc |msc |bs/|ba/|/ms|/bs|bs in|ms in "
        "|bs or |ms or |bs degree|ms degree|ba degree|b.tech|btech|m.tech|bac+|bac +|licenciatura|baccalaur"
    ),
    Topic.SPONSORSHIP: listed(
        "sponsor|citizen|u.s. person|us person|visa support|visa assist|immigration support|immigration assist"
        "|with visa|your visa|parrain|patrocin|citoyen|nationalité|staatsbürger|staatsangehörig|visum|ciudadan"
        "|nacionalidad"
    ),
    Topic.DEADLINE: listed(
        "accepted after|accepted from|applications open|are open from|"
        "deadline|apply by|apply before|apply no later|closing date|close date|end date|close on|closes|will close"
        "|to close|applications close|expire|until|accepted through|applications through|open through"
        "|application by|applications by|submitted by|received by|applications due|are due|last day to|date limite"
        "|avant le|jusqu|bewerbungsfrist|bewerbungsschluss|bis zum|fecha l|hasta el|antes del"
    ),
    Topic.WORK_MODE: listed(
        "#li-|hybrid|fully remote|100% remote|is remote|a remote|remote position|remote role|: remote|on-site"
        "|onsite|in-office|in-person|days a week|days per week|days/week|télétravail"
    ),
    Topic.GRADUATION: listed("graduating|graduation|class of"),
    Topic.PAY: [
        *("$", "€", "£", "₹", "¥", "&euro;", "&pound;", "&#36;", "&#8364;", "zł", "rs. ", "lpa"),
        *(
            cue
            for code in map(str.lower, CURRENCIES)
            for gap in ("", " ", "\xa0", "&nbsp;")
            for digit in "0123456789"
            for cue in (f"{code}{gap}{digit}", f"{digit}{gap}{code}")
        ),
        *(f"k {code.lower()}" for code in ("EUR", "USD", "GBP", "CHF", "PLN", "CAD")),
    ],
}


@cache
def automaton() -> tuple[BytesAhoCorasick, list[Topic]]:
    pairs = [(cue.encode(), topic) for topic, cues in CUES.items() for cue in cues]
    matcher = BytesAhoCorasick([cue for cue, _ in pairs], implementation=Implementation.DFA)
    return matcher, [topic for _, topic in pairs]


def find_cues(html: bytes) -> dict[Topic, list[int]]:
    """Where each topic comes up, found in one pass over the text."""
    matcher, topics = automaton()
    found: dict[Topic, list[int]] = {}
    for index, start, _ in matcher.find_matches_as_indexes(html.lower(), overlapping=True):
        found.setdefault(topics[index], []).append(start)
    return found
