"""Making the servers ready for a command."""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import redis
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from ladder.services.postgres import Postgres
from ladder.services.programs import OLDEST_VERSION
from ladder.services.redis import Redis
from ladder.services.schema import refuse_newer
from sources.errors import Refusal


def ensure_database() -> None:
    """Start, create and migrate the private database. An external one is only checked."""
    with database_server():
        if pending_migrations():
            if not settings.LADDER_PRIVATE_DATABASE:
                raise Refusal("The database at DATABASE_URL has migrations pending. Run `ladder migrate`.")
            call_command("migrate", verbosity=0, skip_checks=True)


def ensure_server() -> None:
    with database_server():
        pass


@contextmanager
def database_server() -> Iterator[None]:
    """A database that answers, whatever its tables. Other commands wait for a private one until the block ends."""
    if not settings.LADDER_PRIVATE_DATABASE:
        check_external_database()
        yield
        return
    server = Postgres(settings.LADDER_HOME)
    with server.turn():
        server.start()
        if server.create_database():
            print(f"Created a new database in {server.folder}", file=sys.stderr)
        yield


def check_external_database() -> None:
    with suppress(NotSupportedError):  # Django's own complaint names an older version than Ladder needs.
        connection.ensure_connection()
    info = connection.connection.info
    if (version := info.server_version // 10000) < OLDEST_VERSION:
        raise Refusal(f"The server at DATABASE_URL is PostgreSQL {version}. Ladder needs {OLDEST_VERSION} or newer.")
    if (encoding := info.parameter_status("server_encoding")) != "UTF8":
        raise Refusal(
            f"The database at DATABASE_URL is in {encoding}, and Ladder needs UTF8."
            " Make one with `createdb --template template0 --encoding UTF8 --locale C.UTF-8`."
        )


def pending_migrations() -> bool:
    """Whether the database is behind this Ladder. One that is ahead of it is refused."""
    if set(MigrationRecorder(connection).applied_migrations()) == shipped_migrations():
        return False  # Every command asks, and names are much quicker to compare than migrations are to load.
    executor = MigrationExecutor(connection)
    refuse_newer("The database", executor.loader.applied_migrations, executor.loader)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def shipped_migrations() -> set[tuple[str, str]]:
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([f"{app.path}/migrations"])
    }


def ensure_redis() -> None:
    """Start the private Redis, or check that the external one answers."""
    if settings.LADDER_PRIVATE_REDIS:
        server = Redis(settings.LADDER_HOME)
        with server.turn():
            server.start()
        return
    try:
        with redis.Redis.from_url(settings.LADDER_REDIS_URL, socket_connect_timeout=10) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise Refusal(f"The Redis at REDIS_URL cannot be used: {error}") from None


def revive_servers() -> None:
    """Start a private server again if it has died."""
    wanted = {Postgres: settings.LADDER_PRIVATE_DATABASE, Redis: settings.LADDER_PRIVATE_REDIS}
    for server in [kind(settings.LADDER_HOME) for kind, private in wanted.items() if private]:
        if not server.is_running():
            with server.turn():
                server.start()


def stop_servers(home: Path) -> list[str]:
    """Stop the private servers. Gives the names of those that were running."""
    servers = (Redis(home), Postgres(home))
    return [server.title for server in servers if server.stop()]
