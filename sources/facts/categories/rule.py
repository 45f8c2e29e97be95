"""A job's categories, from its title and then its department."""

from functools import lru_cache

from sources.facts.categories.names import MAX_CATEGORIES, Category
from sources.facts.categories.phrases import Strength, meanings_in
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean

TITLE = Rule("categories.title", 1)
DEPARTMENT = Rule("categories.department", 1)


def categories_of(title: str, department: str) -> Finding[tuple[Category, ...]] | None:
    if named := categories_in(clean(title)):
        return TITLE.found(named, "title", clean(title))
    if named := categories_in(clean(department)):
        return DEPARTMENT.found(named, "department", clean(department))
    return None


@lru_cache(8192)
def categories_in(label: str) -> tuple[Category, ...]:
    meanings = sorted(meanings_in(label), key=lambda meaning: -meaning.strength)
    plain = [meaning for meaning in meanings if meaning.strength > Strength.HINTS] or meanings[:1]
    return tuple(dict.fromkeys(meaning.category for meaning in plain))[:MAX_CATEGORIES]
