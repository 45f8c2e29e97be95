"""Logging: plain warnings for a person at a command, and JSON lines from the processes that run unattended."""

import logging.config
from typing import Any


def name_the_cause(record: logging.LogRecord) -> bool:
    """An outage is logged on every try, so it gets one line. A bug keeps its traceback."""
    if record.exc_info:
        from ladder.services.trouble import explain

        if words := explain(record.exc_info[1]):
            record.msg, record.args, record.exc_info = f"{record.getMessage()}: {words}", None, None
    return True


STDERR = {"class": "logging.StreamHandler", "filters": [name_the_cause]}
FOR_COMMANDS: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": STDERR},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "psycopg.pool": {"level": "ERROR"}},
}
JSON = {
    "()": "pythonjsonlogger.json.JsonFormatter",
    "fmt": ["levelname", "name", "process", "message"],
    "rename_fields": {"levelname": "level", "name": "logger"},
    "timestamp": "time",
}
FOR_SERVICES = FOR_COMMANDS | {
    "formatters": {"json": JSON},
    "handlers": {"stderr": STDERR | {"formatter": "json"}},
    "loggers": FOR_COMMANDS["loggers"] | {"ladder": {"level": "INFO"}, "scans": {"level": "INFO"}},
}


def for_service() -> None:
    logging.config.dictConfig(FOR_SERVICES)
