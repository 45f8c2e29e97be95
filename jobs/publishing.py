"""Publishing what one request or command changed, without working off the rest of the outbox."""

from collections.abc import Iterator
from contextlib import contextmanager

from jobs import outbox
from jobs.outbox import Touched
from sources.errors import Refusal


@contextmanager
def publishing() -> Iterator[None]:
    """Every admin view and every command runs inside this. After an unexpected error, the next projector publishes."""
    with outbox.recording() as touched:
        try:
            yield
        except (Refusal, SystemExit):  # A part may have been carried out.
            publish(touched)
            raise
        publish(touched)


def publish(touched: Touched) -> None:
    if touched.job_ids or touched.source_ids:
        from jobs.projector import project  # Slow to import, and most commands change no job.

        project(only=touched)
