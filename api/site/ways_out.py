"""What a search with no match offers instead."""

from dataclasses import dataclass

from api.site.controls import Controls, Link

MOST_REMOVALS = 3


@dataclass(frozen=True)
class WaysOut:
    spelling: Link | None
    tabs: list[Link]
    removals: list[Link]  # The most helpful first.


def ways_out(controls: Controls) -> WaysOut:
    return WaysOut(None, [tab for tab in controls.tabs() if tab.count], [])
