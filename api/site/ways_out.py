"""What a search with no match offers instead."""

from dataclasses import dataclass

from django.http import QueryDict

from api.search.advice import advice_for
from api.search.places import LONGEST_PLACE, MOST_SUGGESTED
from api.site.controls import Controls, Link
from sources.facts.places import atlas

MOST_REMOVALS = 3


@dataclass(frozen=True)
class WaysOut:
    spelling: Link | None
    tabs: list[Link]
    shorter: list[Link]  # The same words, without one part.
    removals: list[Link]  # The most helpful first.
    has_estimates: bool


def ways_out(controls: Controls) -> WaysOut:
    advice = advice_for(controls.search, total=0)
    spelling = advice.spelling
    removals = [
        Link(controls.phrases[removal.filter], controls.href(*removal.parameters), count=removal.count)
        for removal in advice.removals
        if removal.filter in controls.query and removal.filter != "level"
    ]
    return WaysOut(
        Link(spelling.q, controls.href(q=spelling.q), count=spelling.count) if spelling else None,
        [tab for tab in controls.tabs() if tab.count],
        [Link(one.q, controls.href(q=one.q), count=one.count) for one in advice.shorter[:MOST_REMOVALS]],
        removals[:MOST_REMOVALS],
        advice.estimated,
    )


def close_places(controls: Controls, typed: QueryDict) -> list[Link]:
    """The same search, near each place that a misspelt one may be."""
    found = atlas.places_like(typed.get("near", "")[:LONGEST_PLACE])[:MOST_SUGGESTED]
    return [Link(place.label, controls.href(near=place.label, within_km=typed.get("within_km"))) for place in found]
