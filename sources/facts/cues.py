"""The substrings that make a part of a description worth reading. A rule never sees a passage that has none."""

from enum import Enum, auto
from functools import cache
from string import ascii_lowercase, ascii_uppercase

from ahocorasick_rs import BytesAhoCorasick, Implementation

from sources.facts.money import CURRENCIES, SIGN_LETTERS
from sources.facts.words import listed


class Topic(Enum):
    LEVEL = auto()
    EXPERIENCE = auto()
    YEAR = auto()
    SEASON = auto()
    DEGREE = auto()
    SPONSORSHIP = auto()
    DEADLINE = auto()
    WORK_MODE = auto()
    VACANCY = auto()
    PAY = auto()
    CURRENCY = auto()
    MARKUP = auto()  # Tables and struck-out words, which are rewritten before the text is read.
    WISH = auto()  # A heading under which nothing is demanded.

    __hash__ = object.__hash__  # Enum's own is written in Python, and runs for every cue found.


SEASONS = listed(
    "summer|fall|autumn|winter|spring|sommer|herbst|hiver|automne|printemps|été|Été|verano|otoño|invierno|primavera"
)

COUNTS = [
    *"0123456789+)",
    *listed("one|two|three|four|five|six|seven|eight|nine|ten|twelve|teen|more|plus|zwei|drei|deux|trois|cinq"),
    *listed("vier|fünf|sechs|zehn|quatre|dos|tres|cuatro|cinco"),
]
UNITS = listed("year|yr|ans |jahr|años")

BEGIN_A_DATE = listed("jan|feb|march|mar |apr|may |jun|jul|aug|sep|oct|nov|dec |decem|1|2|3|friday|sunday|monday")

# Only ASCII letters are lowered before the search, and entities are not decoded.
CUES = {
    Topic.LEVEL: listed(
        "new grad|recent grad|fresh grad|recent college|new college|recent university|recently grad|entry-level"
        "|entry level|early career|early-career|this internship|this co-op|internship is|internship will|an internship"
        "|paid internship|week internship|month internship|time internship|summer internship"
        "|graduated within|graduated in the|type: intern|type:</"
    ),
    Topic.EXPERIENCE: [
        *(f"{count}{gap}{unit}" for count in COUNTS for gap in (" ", "&nbsp;", "\xa0", "-", "") for unit in UNITS),
        *listed(
            "> year|a year of|years of experience:|experience (years|decade of|couple of years|couple years"
            "|dozen years|months of|months exp|months' "
            "|months’ |months or less"
        ),
        *listed("no experience|no prior|no previous"),
        *listed("experience is not|experience not|experience required|experience necessary|experience needed"),
        *listed("need experience|need prior|need any|keine beruf|keine vorerf|aucune exp|sin experiencia"),
    ],
    Topic.YEAR: [
        *(f"20{year}" for year in range(22, 40)),
        *(f"{mark}{year}" for mark in "'‘’" for year in range(22, 40)),
        *(f"{digit}/{year}" for digit in "0123" for year in range(22, 40)),
    ],
    Topic.SEASON: [*SEASONS, *listed("june|may 1|may 2|may 3|may -|may –|may to|may-|august|september|january")],
    Topic.DEGREE: listed(
        "bachelor|master's|master’s|master&|masters|master of|master in|master degree|master 1|master 2|masterstud"
        "|masterabschluss|máster|maestría|maîtrise|phd|ph.d|doctora|mba |mba,|mba<|mba)|mba.|mba/|undergrad"
        "|associate's|associate’s|associate degree|associates degree|b.s|m.s| bsc|>bsc|/bsc| msc|>msc|(msc|(bsc|beng "
        "|meng |bs/|ba/|/ms|/bs| bs in|>bs in"
        "|:bs in| a bs| a ba "
        "| ms in |>ms in "
        "| bs or |>bs or | ms or |>ms or |bs degree|ms degree|ba degree|b.tech|btech|m.tech|bac+|bac +|licenciatura"
        "|baccalaur"
    ),
    Topic.SPONSORSHIP: listed(
        "sponsor|citizen|u.s. person|us person|visa support|visa assist|immigration|i-983|employer support"
        "|company support"
        "|>visa|parrain|patrocin|citoyen|nationalité|staatsbürger|staatsangehörig|visum|ciudadan"
        "|nacionalidad|h-1b|h1b|h1-b|f-1| visa|opt/|/opt|cpt|u.s. national|us national|uk national|british national"
        "|nationals|nationality|green card|permanent resid|permanent work|permanent auth|permanent right|permanent us"
        "|permanent u.s|permanent legal|permanent basis|permanently|indefinite|unrestricted|without restriction"
        "|united states person|now and in the future|work permit|employment permit|singaporean"
    ),
    Topic.DEADLINE: [f"{word} {month}" for word in ("by", "before", "close", "through") for month in BEGIN_A_DATE]
    + listed(
        "accepted after|accepted from|applications open|are open from|up to and incl|is open from|"
        "deadline|apply by|apply before|apply no later|closing date|close date|end date|close on|closes|will close"
        "|to close|applications close|expire|until|accepted through|applications through|open through"
        "|application by|applications by|submitted by|received by|applications due|are due|last day to|date limite"
        "|apply on or|apply between|apply from|application window|application period|application dates|apply online"
        "|no later than|resume by|cv by|materials by|applications before|application before|last date|final day"
        "|expiration|be removed|taken down|applications:|closing:|close:|received after|submitted after"
        "|applications are open|applications are accepted|be accepted"
        "|applications from|applications must|accepting applications|posted through|bewerbungszeit"
        "|accept applications|posting period|applications run|stop review|stop accept|stop taking"
        "|applications end|apply prior|received prior|submitted prior|posting dates|posting window|recruitment period"
        "|unposting|removal date|takedown|shut|last day|cut-off|cutoff|avant le|jusqu|bewerbungsfrist"
        "|bewerbungsschluss|bis zum|fecha l|hasta el"
        "|antes del"
    ),
    Topic.WORK_MODE: listed(
        "#li-|hybrid|fully remote|100% remote|is remote|a remote|remote position|remote role|: remote|on-site"
        "|onsite|in-office|in-person|days a week|days per week|days/week|télétravail"
        "|: in person|is in person|is on site|is in office|work remote|d remotely|e remote|days in the office"
        "|days in office|on site |office monday|office tuesday"
    ),
    Topic.VACANCY: listed(
        "talent pool|not an active|not a current|not an open|not for an active|not for a current|not hiring"
        "|t currently hiring|t actively hiring|t hiring|not represent|not a specific|not for a specific"
        "|not tied to|not a live|not for a live|not an immediate|not an existing|pipeline req|pipeline post|evergreen"
        "|not reflect|not linked to|resumes for future|cvs for future|applications for future|interest for future"
    ),
    Topic.CURRENCY: listed("dollars|in usd|in cad|in aud"),
    Topic.WISH: listed(
        "prefer|desir|ideally you|ideally, you|nice to|nice-to|good to have|great to have|>bonus|bonus p|bonus if"
        "|a bonus|a plus<|a plus:|a plus if|pluses|stand out|extra credit"
        "|even better|optional|wünschenswert|von vorteil|t need|not need|not require|meet the team|meet our"
    ),
    Topic.MARKUP: listed("<table|<dl|<s>|<del>|<strike>"),
    Topic.PAY: [
        *SIGN_LETTERS,
        *listed("&euro;|&pound;|&#36;|&#8364;|zł|lpa|kč|0 kr|rmb"),
        *(f"{digit} {name}" for digit in "0123456789" for name in ("euro", "yen", "dollars", "us dollars")),
        *listed("lakh| rs.|>rs.| rs |>rs |kr. |thousand dollars|thousand euro"),
        *(f"{scale} {unit}" for scale in ("m", "million") for unit in listed("jpy|yen|krw|idr|vnd|ngn|huf|clp")),
        *(
            cue
            for code in map(str.lower, CURRENCIES)
            for gap in ("", " ", "\xa0", "&nbsp;")
            for digit in "0123456789"
            for cue in (f"{code}{gap}{digit}", f"{digit}{gap}{code}")
        ),
        *(
            f"{gap}{sign}{digit}"
            for gap in " >"
            for sign in ("rm", "rm ", "rp", "rp ", "rp. ")
            for digit in "0123456789"
        ),
        *(f"k {code.lower()}" for code in ("EUR", "USD", "GBP", "CHF", "PLN", "CAD")),
    ],
}


# Capitals become small letters, and most digits become one digit. Fewer cues make a faster search.
SIMPLER = bytes.maketrans(ascii_uppercase.encode() + b"3456789", ascii_lowercase.encode() + b"2111111")


@cache
def automaton() -> tuple[BytesAhoCorasick, list[Topic]]:
    pairs = list(
        dict.fromkeys((cue.encode().translate(SIMPLER), topic) for topic, cues in CUES.items() for cue in cues)
    )
    matcher = BytesAhoCorasick([cue for cue, _ in pairs], implementation=Implementation.DFA)
    return matcher, [topic for _, topic in pairs]


def find_cues(html: bytes) -> dict[Topic, list[int]]:
    """Where each topic comes up, found in one pass over the text."""
    matcher, topics = automaton()
    found: dict[Topic, list[int]] = {}
    for index, start, _ in matcher.find_matches_as_indexes(html.translate(SIMPLER), overlapping=True):
        found.setdefault(topics[index], []).append(start)
    return found
