import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from ladder.demo.story import load_demo, reset_demo
from ladder.management.base import LadderCommand
from ladder.services import web
from ladder.services.ready import ensure_database, stop_servers
from ladder.simulator import Simulator


class Command(LadderCommand):
    help = "Play three weeks of some fictional boards offline, and serve the result. The demo keeps its own data."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        web.add_address_arguments(parser)
        parser.add_argument("--no-serve", action="store_true", help="load the demo and stop")

    def handle(self, *args: Any, **options: Any) -> None:
        listener = None if options["no_serve"] else web.listen(options["host"], options["port"])
        process = os.getpid()
        reset_demo(settings.LADDER_HOME)
        try:
            ensure_database()
            # It keeps running beside the web server, so that "Scan now" and direct checks work.
            simulator = Simulator().start()
            name, password = load_demo(simulator)
            lines = [
                *(web.address_lines(listener) if listener else []),
                f"Log in as {name} with the password {password}",
            ]
            self.report({"user": name, "password": password}, lines)
            self.stdout.flush()
            if listener:
                self.say("Press Ctrl-C to stop.")
                web.serve(listener)
        finally:
            if os.getpid() == process:  # The web server's forked workers leave through here too.
                stop_servers(settings.LADDER_HOME)
