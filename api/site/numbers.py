"""Template filters for counts, so that no estimate is shown as an exact number."""

from django import template

from api.search.samples import is_estimate

register = template.Library()
ESTIMATED_DIGITS = 2


@register.filter
def count(number: int, mark: str = "about ") -> str:
    if not is_estimate(number):
        return f"{number:,}"
    return f"{mark}{round(int(number), ESTIMATED_DIGITS - len(str(number))):,}"
