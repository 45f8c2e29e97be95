"""Whether there are workers, and whether an operator has suspended them. RQ keeps both in Redis."""

from django.conf import settings
from redis import Redis, RedisError
from rq import Queue, suspension, worker_registration

SUSPENDED = "The workers are suspended, and start no scan until an operator resumes them."
# /healthz asks too, and must not hang on a Redis that has frozen.
PATIENCE_SECONDS = 1


def connect() -> Redis:
    timeouts = {"socket_connect_timeout": PATIENCE_SECONDS, "socket_timeout": PATIENCE_SECONDS}
    return Redis.from_url(settings.LADDER_REDIS_URL, **timeouts)


def workers_are_suspended() -> bool:
    """A Redis that cannot be reached suspends nobody."""
    try:
        with connect() as client:
            return bool(suspension.is_suspended(client))
    except RedisError:
        return False


def a_worker_is_registered() -> bool:
    """An idle worker leaves no heartbeat in the database. One that died stays in RQ's list, but its key expires."""
    [name] = settings.RQ_QUEUES
    try:
        with connect() as client:
            keys = worker_registration.get_keys(Queue(name, connection=client))
            return any(client.exists(key) for key in keys)
    except RedisError:
        return False


def suspend_workers(seconds: int | None = None) -> None:
    with connect() as client:
        suspension.suspend(client, seconds)


def resume_workers() -> bool:
    """False if they were not suspended."""
    with connect() as client:
        return bool(suspension.resume(client))
