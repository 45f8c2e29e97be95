"""Keeping libraries' complaints out of the log, since they can quote a token or a whole address."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LOGGERS = ("apprise", "urllib3.connection", "urllib3.connectionpool")
HEARD: ContextVar[list[str] | None] = ContextVar("heard", default=None)


def keep_from_log(record: logging.LogRecord) -> bool:
    if (heard := HEARD.get()) is not None:
        heard.append(record.getMessage())
    return heard is None


@contextmanager
def overhearing() -> Iterator[list[str]]:
    """Gives what they say in this thread meanwhile."""
    for name in LOGGERS:
        logging.getLogger(name).addFilter(keep_from_log)
    heard: list[str] = []
    earlier = HEARD.set(heard)
    try:
        yield heard
    finally:
        HEARD.reset(earlier)
