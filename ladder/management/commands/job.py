from argparse import ArgumentParser
from typing import Any

from ladder.actions.job_verbs import USAGE, carry_out
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.base import LadderCommand, add_signer, long_text
from sources.text import text


class Command(LadderCommand):
    help = "Decide about jobs: " + "; ".join(f"{verb} {arguments}" for verb, arguments in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE))
        parser.add_argument("words", nargs="+", type=text, metavar="ARGUMENT")
        parser.add_argument("--note", type=long_text, help="why, for the record")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        note = options["note"] or ""
        outcome, impact = measure(lambda: carry_out(options["verb"], options["words"], options["by"], note))
        self.report({"outcome": outcome}, [outcome, in_words(impact)])
