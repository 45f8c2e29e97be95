"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)


def print_growth(small: dict[str, float], large: dict[str, float]) -> None:
    """Seconds at one size, and at ten times that."""
    print_table(
        ["", "small, ms", "ten times that, ms", "ratio"],
        (
            [name, f"{small[name] * 1000:,.0f}", f"{large[name] * 1000:,.0f}", f"{large[name] / small[name]:.1f}"]
            for name in small
        ),
    )
