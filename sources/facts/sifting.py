"""A posting's level alone, for telling what is outside the scope before its other facts are read."""

from sources.adapters.types import Posting
from sources.facts.summary import Level, facts_of


def level_alone(posting: Posting) -> Level:
    return facts_of(posting).level
