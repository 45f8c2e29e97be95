from argparse import ArgumentParser
from typing import Any

from ladder import logs, supervisor, web
from ladder.management.base import LadderCommand


class Command(LadderCommand):
    help = "Serve the listing, the API and the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        logs.for_service()
        listener = web.listen(options["host"], options["port"])
        for line in web.describe(listener):
            self.say(line)
        supervisor.follow()
        web.serve(listener)
