from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from ladder.config import logs
from ladder.management.base import LadderCommand
from ladder.services import supervisor, web


class Command(LadderCommand):
    help = "Serve the listing, the API and the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        str(settings.SECRET_KEY)  # A key that cannot be made must stop the server now, not fail the first login.
        logs.for_service()
        listener = web.listen(options["host"], options["port"])
        for line in web.address_lines(listener):
            self.say(line)
        supervisor.follow()
        web.serve(listener)
