from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ladder.evaluation.data import HALVES, Figures
from ladder.evaluation.figures import evaluate
from ladder.management.base import LadderCommand, table


class Command(LadderCommand):
    help = "Measure the fact rules against a folder of labelled data, or of captured boards."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folders", metavar="FOLDER", nargs="+", type=Path, help="holds files such as titles.tsv or cases.jsonl"
        )
        parser.add_argument("--half", choices=HALVES, help="count only this half of the employers")

    def handle(self, *args: Any, **options: Any) -> None:
        report: dict[str, Figures] = {}
        for folder in options["folders"]:
            figures = evaluate(folder, options["half"])
            if repeated := sorted(figures.keys() & report.keys()):
                self.fail(f"Two folders give figures for {repeated[0]}. Evaluate them one at a time.")
            report |= figures
        self.report(report, table(["fact", "rows", "figures"], cells(report)))


def cells(report: dict[str, Figures]) -> Iterator[list[object]]:
    for fact, figures in report.items():
        others = [f"{name} {in_words(value)}" for name, value in figures.items() if name != "rows"]
        yield [fact, figures["rows"], ", ".join(others)]


def in_words(figure: int | float | None) -> str:
    if figure is None:
        return "n/a"
    return str(figure) if isinstance(figure, int) else f"{figure:.3f}"
