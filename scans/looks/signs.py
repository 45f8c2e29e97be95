"""What a board's first page says of the rest. Pure: two versions of the page in, a reason to scan out."""

from collections.abc import Sequence
from typing import NamedTuple

from sources.adapters.types import Page, Row
from sources.facts.level import EARLY_CAREER, Level, level_of_title
from sources.models import Prompt

LONGEST_QUOTE = 150


class Sign(NamedTuple):
    prompt: Prompt
    evidence: str


def sign_of(page: Page, earlier: Page | None, unknown: Sequence[Row]) -> Sign | None:
    """`earlier` is the page as the last scan read it, and `unknown` are the rows that are no open posting."""
    if not page.rows:  # More often a passing fault than a board's end, which the regular scan will find.
        return None
    earlier = earlier or page
    rows = {level_of_title(row.title): row for row in unknown}
    for level in EARLY_CAREER:
        if level in rows:
            return Sign(Prompt.EARLY_CAREER, new_row(rows[level]))
    if growth := early_career_growth(page, earlier):
        return Sign(Prompt.EARLY_CAREER, growth)
    if Level.UNKNOWN in rows:
        return Sign(Prompt.NEW, new_row(rows[Level.UNKNOWN]))
    return lesser_sign(page, earlier, unknown)


def lesser_sign(page: Page, earlier: Page, unknown: Sequence[Row]) -> Sign | None:
    """Any new row on the page is plainly senior."""
    size = size_of(page)
    earlier_size = size_of(earlier)
    if size != earlier_size:
        has_grown_further_down = size - earlier_size > len(unknown)
        prompt = Prompt.NEW if has_grown_further_down else Prompt.CHANGED
        return Sign(prompt, f"The board's total went from {earlier_size} to {size}.")
    if unknown:
        return Sign(Prompt.CHANGED, new_row(unknown[0]))
    if counts_of(page) != counts_of(earlier):
        return Sign(Prompt.CHANGED, "The board's counts by category changed.")
    return None


def new_row(row: Row) -> str:
    return f'The first page had a new posting: "{(row.title or row.id)[:LONGEST_QUOTE]}".'


def early_career_growth(page: Page, earlier: Page) -> str:
    """Counts such as "Intern (12)" cover the whole board, in whatever order it is listed."""
    before = counts_of(earlier)
    for facet in page.facets:
        for value, label in facet.labels.items():
            was = before.get((facet.name, value), 0)
            if facet.counts[value] > was and level_of_title(label) in EARLY_CAREER:
                return f'The count of "{label[:LONGEST_QUOTE]}" went from {was} to {facet.counts[value]}.'
    return ""


def size_of(page: Page) -> int:
    """A total may be capped where facets are not. Those with labels count each posting once."""
    return max([page.total or 0, *(facet.size for facet in page.facets if facet.labels)])


def counts_of(page: Page) -> dict[tuple[str, str], int]:
    return {(facet.name, value): count for facet in page.facets for value, count in facet.counts.items()}
