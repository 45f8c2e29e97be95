from argparse import ArgumentParser
from typing import Any

from django.db import connection

from ladder.config import logs
from ladder.management.base import LadderCommand
from ladder.services import supervisor, web
from ladder.services.ready import ensure_redis
from sources.errors import Refusal

MOST_WORKERS = 16


class Command(LadderCommand):
    help = "Run the web server, workers and the scheduler in the foreground, until a signal stops them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)
        parser.add_argument("--workers", type=int, default=2, help="worker processes (default: 2)")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["workers"] <= MOST_WORKERS:
            raise Refusal(f"--workers takes 1 to {MOST_WORKERS}.")
        ensure_redis()
        with web.listen(options["host"], options["port"]) as listener:
            port = listener.getsockname()[1]
            for line in web.address_lines(listener):
                self.say(line)
        connection.close()
        logs.for_service()
        serve = ["serve", "--host", options["host"], "--port", str(port)]
        supervisor.supervise([serve, ["scheduler"], *[["worker"]] * options["workers"]])
