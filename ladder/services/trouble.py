"""One line for a fault of the machine or its servers, where a traceback would only hide the cause."""

import errno

import redis
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.db.migrations.exceptions import MigrationSchemaMissing
from psycopg import Error as DriverError
from psycopg import OperationalError as DriverOperationalError
from psycopg.errors import DiskFull, InsufficientPrivilege, ReadOnlySqlTransaction

from ladder.services import disk


def explain(error: BaseException | None) -> str:
    """Nothing for any other error: that is a bug, and its traceback is wanted."""
    if isinstance(error, MigrationSchemaMissing):
        return explain(error.__context__)
    words = " ".join(str(error).split())
    cause = error.__cause__ if isinstance(error, DatabaseError) else error
    if isinstance(error, OperationalError | InterfaceError | DriverOperationalError):
        return explain_database_failure(cause, words)
    if isinstance(cause, InsufficientPrivilege | ReadOnlySqlTransaction):
        return f"DATABASE_URL must name the owner of a database that can be written: {cause.diag.message_primary}."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full: {error.filename or 'the output'} could not be written. Make room, and try again."
    if isinstance(error, redis.ConnectionError | redis.TimeoutError):
        return f"Redis cannot be reached: {words}"
    return ""


def explain_database_failure(cause: BaseException | None, words: str) -> str:
    if settings.LADDER_PRIVATE_DATABASE and (full := disk.complaint(settings.LADDER_HOME)):
        return full
    if isinstance(cause, DiskFull):
        return "The database server's disk is full. Make room there: what was stored is safe."
    server_answered = isinstance(cause, DriverError) and cause.sqlstate
    if settings.LADDER_PRIVATE_DATABASE or server_answered:
        return f"the database failed: {words}"
    return f"the database failed. Check that the server at DATABASE_URL is up and lets Ladder in: {words}"
