"""Lasting oddities of healthy boards, as others have measured them on live hosts.

A fault passes, and a quirk stays: give one with `Simulator.give`. A board can have several, and a fault as well.
"""

from ladder.simulator.catalog import COUNTED, PAGED, VENDORS
from ladder.simulator.limits import USUAL_LIMITS

# Which vendors each quirk suits.
QUIRKS: dict[str, frozenset[str]] = {
    # It announces every job, and never serves the rows of one in thirty. Only a vendor with a total can show that.
    "drops_rows": COUNTED | {"greenhouse", "workday", "bamboohr"},
    # Later pages repeat rows of the page before in place of their own, and other rows on each walk.
    "reorders": PAGED,
    "row_without_id": frozenset(VENDORS),
    "repeated_row": frozenset(VENDORS),
    # One request in seven gets a 403, and succeeds when it is repeated.
    "passing_403s": frozenset({"workday", "oracle", "eightfold", "breezy"}),
    # The vendor allows so many requests in a window, over all of its tenants.
    "shared_limit": frozenset(USUAL_LIMITS),
}


def quirks_for(vendor: str) -> list[str]:
    return [name for name, vendors in QUIRKS.items() if vendor in vendors]
