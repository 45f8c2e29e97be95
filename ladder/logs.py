"""Logging: plain warnings for a person at a command, and JSON lines from the processes that run unattended."""

import logging.config
from typing import Any

FOR_COMMANDS: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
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
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "loggers": FOR_COMMANDS["loggers"] | {"ladder": {"level": "INFO"}},
}


def for_service() -> None:
    logging.config.dictConfig(FOR_SERVICES)
