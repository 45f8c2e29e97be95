"""django-rq's own command works only with a queue named "default", and prints nothing."""

from typing import Any

from ladder.management.base import LadderCommand
from ladder.monitoring.suspension import resume_workers
from ladder.services.ready import ensure_redis


class Command(LadderCommand):
    help = "Let suspended workers scan again."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        ensure_redis()
        was_suspended = resume_workers()
        words = "The workers may scan again." if was_suspended else "The workers were not suspended."
        self.report({"resumed": was_suspended}, [words])
