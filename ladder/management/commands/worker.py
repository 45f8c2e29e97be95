from argparse import ArgumentParser
from typing import Any

import django_rq

from ladder.config import logs
from ladder.management.base import LadderCommand
from ladder.services import supervisor
from ladder.services.ready import ensure_redis
from ladder.workers.tasks import QUEUE


class Command(LadderCommand):
    help = "Run one RQ worker, which scans many due sources at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--burst", action="store_true", help="stop when the queue is empty")

    def handle(self, *args: Any, **options: Any) -> None:
        ensure_redis()
        logs.for_service()
        supervisor.follow()
        django_rq.get_worker(QUEUE).work(options["burst"], logging_level="WARNING")
