"""Making the servers ready for a command."""

import sys
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ladder.services.postgres import Postgres
from ladder.services.redis import Redis
from sources.errors import Refusal


def ensure_database(*, migrated: bool = True) -> None:
    """Start, create and migrate the private database. An external one is only checked."""
    if not settings.LADDER_PRIVATE_DATABASE:
        if migrated and has_pending_migrations():
            raise Refusal("The database at DATABASE_URL has migrations pending. Run `ladder migrate`.")
        return
    server = Postgres(settings.LADDER_HOME)
    with server.turn():
        server.start()
        if server.create_database():
            print(f"Created a new database in {server.folder}", file=sys.stderr)
        if migrated and has_pending_migrations():
            call_command("migrate", verbosity=0, skip_checks=True)


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def ensure_redis() -> None:
    """Start the private Redis, or check that the external one answers."""
    if settings.LADDER_PRIVATE_REDIS:
        server = Redis(settings.LADDER_HOME)
        with server.turn():
            server.start()
        return
    import redis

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
