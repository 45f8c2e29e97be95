"""Scoring the first category that a title gives."""

from ladder.evaluation.data import Row
from sources.facts.categories.names import Category
from sources.facts.categories.rule import categories_of

# The sources' labels make no such distinctions.
COUNTS_AS = {Category.ENGINEERING: Category.HARDWARE, Category.IT: Category.SOFTWARE}


def category_outcomes(rows: list[Row]) -> list[bool | None]:
    """For each row, whether its first category is right. None where the title gives none."""
    outcomes: list[bool | None] = []
    for row in rows:
        found = categories_of(row["title"], "")
        first = found.value[0] if found else None
        outcomes.append(row["category"] in (first, COUNTS_AS.get(first)) if first else None)
    return outcomes
