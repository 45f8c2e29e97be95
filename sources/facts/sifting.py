"""A posting's level alone, for telling what is outside the scope before its other facts are read."""

from sources.adapters.types import Posting
from sources.facts.experience import demands_in
from sources.facts.graduation import graduation_years_of
from sources.facts.level import Level, level_in_fields, level_in_text
from sources.facts.text import Text


def level_alone(posting: Posting) -> Level:
    """The level that `facts_of` gives. The description is read only if the title and the vendor's fields are silent."""
    found = level_in_fields(posting)
    if not found and posting.description:
        text = Text(posting.description)
        found = level_in_text(posting, text, demands_in(text), graduation_years_of(posting, text))
    return found.value.level if found else Level.UNKNOWN
