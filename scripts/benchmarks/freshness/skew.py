"""How unevenly boards post early-career jobs: the spread of a lognormal rate, fitted to a real list if there is one."""

import math
import os
import random
from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path

from ladder.evaluation.addresses import employer_at, read_lines

SYNTHETIC_SKEW = 1.75
SKEWS = [step / 20 for step in range(61)]
DRAWS = 10


def skew_of_lists(boards: int) -> tuple[float, str]:
    """The skew at which a fleet's postings are as concentrated as the list's, and that in words."""
    folder = os.environ.get("LADDER_LABELLED")
    if not (folder and (path := Path(folder) / "list_urls.txt").is_file()):
        return SYNTHETIC_SKEW, "The skew is synthetic, since LADDER_LABELLED names no folder with a list_urls.txt."
    listed = [employer_at(url) for url in read_lines(path)]
    wanted = top_share(listed)
    shares = {skew: drawn_top_share(boards, len(listed), skew) for skew in SKEWS}
    skew = min(SKEWS, key=lambda skew: abs(shares[skew] - wanted))
    return skew, (
        f"In list_urls.txt, a tenth of {len(set(listed)):,} boards have {wanted:.0%} of {len(listed):,} postings."
        f" At a skew of {skew}, a tenth of the boards behind as many simulated postings have {shares[skew]:.0%}."
    )


def drawn_top_share(boards: int, postings: int, skew: float) -> float:
    dice = random.Random(0)
    total = 0.0
    for _ in range(DRAWS):
        rates = [math.exp(skew * dice.gauss()) for _ in range(boards)]
        total += top_share(dice.choices(range(boards), rates, k=postings))
    return total / DRAWS


def top_share(boards_of_postings: Iterable[Hashable]) -> float:
    """The share of the postings that the busiest tenth of their boards have."""
    counts = sorted(Counter(boards_of_postings).values(), reverse=True)
    return sum(counts[: math.ceil(len(counts) / 10)]) / sum(counts)
