"""A postcode tells a state's code from a country's: "Walldorf, DE, 69190" is not in Delaware."""

from sources.facts.places.names import table
from sources.facts.words import Pattern

DIGIT = Pattern(r"\d")
CODE_AND_POSTCODE = Pattern(
    r"\b(?P<code>[A-Z]{2})(?:,? (?P<canadian>[A-Z]\d[A-Z] ?\d[A-Z]\d)"
    r"|,? (?P<long>\d{5,7})(?:-\d{4})?|, [A-Z]?\d[\dA-Z -]{2,8})$"
)
# How the ZIP codes begin, in each state whose code is also a country's.
ZIP_STARTS = table(
    {"0": "MA|ME", "1": "PA", "19": "DE", "2": "MD|NC|VA", "29": "SC", "3": "AL|GA|MS|TN", "4": "IN|KY", "5": "MN"}
    | {"57": "SD", "59": "MT", "6": "IL|MO|NE", "7": "AR|LA", "8": "AZ|CO", "83": "ID", "9": "CA"}
)


def without_postcode(text: str) -> str:
    return CODE_AND_POSTCODE.sub(r"\g<code>", text) if DIGIT.search(text) else text


def country_by_postcode(text: str) -> str:
    found = CODE_AND_POSTCODE.search(text) if DIGIT.search(text) else None
    if not found:
        return ""
    code, digits = found["code"], found["long"] or ""
    if found["canadian"]:
        return "CA"
    return "US" if code in ZIP_STARTS and len(digits) == 5 and digits.startswith(ZIP_STARTS[code]) else code
