from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from ladder.actions import on_jobs
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.base import LadderCommand, add_signer, how_to_approve
from ladder.pipeline import moves
from sources.errors import Refusal
from sources.registry import find_sources


class Command(LadderCommand):
    help = "Record that an employer has changed its board. Its jobs keep their ids and ages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="the old board")
        parser.add_argument("--to", metavar="URL", help="the new board")
        parser.add_argument("--undo", action="store_true", help="put the old board back")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["to"]) == options["undo"]:
            raise Refusal("Give either --to URL or --undo.")
        [source] = find_sources([options["source"]])
        if options["undo"]:
            _, impact = measure(lambda: on_jobs.undo_move(source, options["by"]))
            outcome = f"{source} is back, with the jobs that it had."
        else:
            move, impact = measure(lambda: on_jobs.move(source, options["to"], options["by"]))
            outcome = moves.move_in_words(move, timezone.now())
            if not move.new.may("publish", timezone.now()):
                outcome = how_to_approve(move.new, outcome)
        self.report({"outcome": outcome}, [outcome, in_words(impact)])
