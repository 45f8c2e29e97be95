"""django-rq's own command works only with a queue named "default", and prints nothing."""

from typing import Any

from rq.suspension import resume

from ladder.management.base import LadderCommand
from ladder.services.ready import ensure_redis
from ladder.workers.tasks import queue


class Command(LadderCommand):
    help = "Let suspended workers scan again."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        ensure_redis()
        was_suspended = bool(resume(queue().connection))
        words = "The workers may scan again." if was_suspended else "The workers were not suspended."
        self.report({"resumed": was_suspended}, [words])
