"""The words that a person reads for a filter's value."""

from sources.facts.places.naming import country_name

NAMES_OF_CODES = ("level", "program", "degree", "work_mode", "sponsorship", "category", "graduation_open")
# Any other code is spelt out as it stands.
LABELS = {
    "co_op": "Co-op",
    "mba": "MBA",
    "phd": "PhD",
    "bachelor": "Bachelor’s",
    "master": "Master’s",
    "entry_level": "Entry level",
    "onsite": "On site",
    "offered": "Sponsors visas",
    "not_offered": "No visa sponsorship",
    "citizens_only": "Citizens only",
    "data": "Data and AI",
    "it": "IT",
    "quant": "Quant and trading",
    "people": "People and HR",
    "unknown": "Not stated",
}


def label_of(name: str, value: str) -> str:
    if name == "country":
        return country_name(value) or value
    if name in NAMES_OF_CODES:
        return LABELS.get(value) or value.replace("_", " ").capitalize()
    return value
