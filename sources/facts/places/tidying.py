"""Taking out of a location's text the words that look like places, and are not where the job is."""

from re import Match

from sources.facts.places import gazetteer
from sources.facts.places.gazetteer import key_of
from sources.facts.places.postcodes import without_postcode
from sources.facts.words import Pattern, Substrings

# "USA.VA.Reston", but not "D.C." or "St.Louis".
DOTTED_CODE = Pattern(r"(?<=[A-Z]{2})\.(?=\w)|(?<=[a-z]{3})\.(?=[A-Z])")
EXCLUDED = Pattern(
    r"(?i)\b(?:non|ex)[- ](?P<one>(?:the )?(?:united |north )?[\w.]+)",
    r"\b(?:exclud\w+|excl\b\.?|except(?: for)?|outside(?: of)?|other than"
    r"|(?<=where )but|(?<=\()no|not(?: available| based)?(?: in)?"
    r"|hors|ausser|außer)[ :]+(?P<many>[^;|()\[\]]*)",
)
# "Just outside Boston" is near it, where "outside the US" is anywhere else.
NEARBY = Pattern(r"(?i)\b(?:just|right) outside(?: of)?\b")
ZONE = r"(?:[ECMP][SD]?T|CES?T|GMT|UTC|BST|IST|US|USA|UK|EU|(?i:eastern|central|mountain|pacific|(?:east|west) coast))"
AMERICAN_ZONE = r"[ECMP][SD]?T"
ZONE_LIST = r"(?: ?[/,&-] ?| or | and | to | )"
TIME_ZONES = Pattern(
    # A country keeps its meaning before a zone of its own, as in "US Eastern time".
    rf"\b(?:{AMERICAN_ZONE}{ZONE_LIST}){{0,4}}{ZONE}[ -]"
    r"(?i:(?:business |working |standard )?(?:hours|hrs|time ?zones?|time|tz))\b",
    rf"\b{AMERICAN_ZONE}(?:(?: ?[/&-] ?| or | and | to ){AMERICAN_ZONE}){{1,4}}\b",
    rf"(?i:\b(?:time ?zones?|hours|overlap\w*(?: with)?|aligned (?:with|to))):? {AMERICAN_ZONE}\b",
    # These can be either a zone or a place.
    rf"(?<=(?i:remote) )\({AMERICAN_ZONE}\)|\b{AMERICAN_ZONE} (?i:preferred|overlap|schedule|shift)\b",
    rf"(?:(?<=\bUS)|(?<=\bUSA)|(?<=States))[ ,(-]{{1,3}}[EP]T(?:/{AMERICAN_ZONE})*\b",
)
NAME = r"[^\W\d_][\w.'’]*+"
WAY = r"(?:street|avenue|ave|road|rd|boulevard|blvd|drive|parkway|pkwy|highway|hwy|building|bldg|tower)"
SHORT_WAY = r"(?:st(?!\.? [a-z]{3})|dr|lane|ln|way|square|sq|place|plaza|court|circle|quay|wharf|terrace|crescent|pike)"
OTHER_WAY = r"(?:parade|row|walk|close|gardens|gate|mall|esplanade|broadway|trail|loop|turnpike|freeway|expressway)"
COMPASS = r"(?:[ns][ew]?|[ew])\b\.?"
STREETS = Pattern(
    rf"(?i)\b(?:\d{{1,6}}[a-z]?|one) (?:[\w.'’]+ ){{1,4}}?(?:{WAY}|{SHORT_WAY}|{OTHER_WAY})\b\.?(?: {COMPASS})?",
    rf"\b(?P<unnumbered>(?:{NAME} )?{NAME} (?:{WAY}|square house|house|strasse|straße))\b",
    rf"\b(?:rue|avenue|avenida|av\.|boulevard|calle|rua|viale|piazza|quai|paseo|\d+ place) "
    rf"(?:{NAME} ?){{1,4}}(?=[,\d]|$)",
)
NUMBERED = Pattern(rf"^\d{{1,3}} (?P<name>(?P<first>{NAME})(?: {NAME}){{1,2}})(?=,)")
# Most texts hold none of these, and are spared the patterns.
MAY_BE_A_TIME = Substrings("hours|hrs|time|tz")
MAY_EXCLUDE = Substrings("non|(no |ex|outside|other than|but|not|hors|ausser|außer")
MAY_BE_A_STREET = Substrings(
    "0|1|2|3|4|5|6|7|8|9|one | street| av| road| rd|boulevard| blvd| drive|way|wy| building| bldg| tower| house| stra"
    "|rue |aven|av.|calle |rua |viale |piazza |quai |paseo "
)


def tidied(text: str) -> str:
    text = without_postcode(text)
    lower = text.lower()
    if "." in text:
        text = DOTTED_CODE.sub(", ", text)
    if "T" in text or MAY_BE_A_TIME.found_in(lower):
        text = TIME_ZONES.sub(",", text)
    if MAY_EXCLUDE.found_in(lower):
        text = EXCLUDED.sub(";", NEARBY.sub("", text))
    if text[:1].isdigit():
        text = NUMBERED.sub(without_namesake, text)
    return STREETS.sub(without_street, text) if MAY_BE_A_STREET.found_in(lower) else text


def without_namesake(address: Match[str]) -> str:
    """Whatever its kind of street, "1 Holland Village" is not in Holland."""
    is_named_after_an_area = key_of(address["first"]) in gazetteer.AREAS
    return "" if is_named_after_an_area and not gazetteer.named(key_of(address["name"])) else address[0]


def without_street(street: Match[str]) -> str:
    """A street without a number may follow its town with no comma, so only its last two words go."""
    if not street["unnumbered"]:
        return ","
    *before, name, way = street[0].split()
    if key_of(street[0]) in gazetteer.CITIES or key_of(f"{name} {way}") in gazetteer.CITIES:
        return street[0]
    # "Chicago Office Tower" is in Chicago, and "New York Avenue" is not in New York.
    return "," if gazetteer.named(key_of(" ".join([*before, name]))) else " ".join([*before, ","])


def excluded_parts(text: str) -> list[str]:
    return [found["one"] or found["many"] for found in EXCLUDED.finditer(NEARBY.sub("", text))]
