"""Stacked bar charts, as numbers for a template to draw in plain HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Bar:
    label: str
    counts: Mapping[str, int]
    url: str = ""


def chart(bars: Sequence[Bar], series: Sequence[str], *, stacked: bool = True) -> dict[str, Any]:
    size = sum if stacked else max
    peak = max((size([0, *bar.counts.values()]) for bar in bars), default=0)
    return {
        "peak": peak,
        "stacked": stacked,
        "series": [name for name in series if any(name in bar.counts for bar in bars)],
        "bars": [draw_bar(bar, series, peak) for bar in bars],
    }


def draw_bar(bar: Bar, series: Sequence[str], peak: int) -> dict[str, Any]:
    """Each part's height is a percentage of the chart's."""
    heights = {name: 100 * count / (peak or 1) for name, count in bar.counts.items()}
    return {
        "label": bar.label,
        "url": bar.url,
        "words": ", ".join(f"{count} {name}" for name, count in bar.counts.items()) or "nothing",
        "parts": [(name, f"{heights[name]:.1f}") for name in series if name in heights],
    }
