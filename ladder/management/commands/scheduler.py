from typing import Any

from ladder.config import logs
from ladder.management.base import LadderCommand
from ladder.services import supervisor
from ladder.services.ready import ensure_redis
from ladder.workers.scheduler import Scheduler


class Command(LadderCommand):
    help = "Run the scheduler: it wakes workers, publishes, sweeps, notifies and prunes. Running two is harmless."

    def handle(self, *args: Any, **options: Any) -> None:
        ensure_redis()
        logs.for_service()
        stop = supervisor.stop_on_signal()
        supervisor.follow()
        Scheduler().run(stop)
