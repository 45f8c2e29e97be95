"""Whether `ladder rqsuspend` has suspended the workers. RQ keeps that in Redis."""

from django.conf import settings
from redis import Redis, RedisError
from rq.suspension import is_suspended

SUSPENDED = "The workers are suspended, and start no scan until `ladder rqresume`."
# /healthz asks too, and must not hang on a Redis that has frozen.
PATIENCE_SECONDS = 1


def workers_are_suspended() -> bool:
    """A Redis that cannot be reached suspends nobody."""
    timeouts = {"socket_connect_timeout": PATIENCE_SECONDS, "socket_timeout": PATIENCE_SECONDS}
    try:
        with Redis.from_url(settings.LADDER_REDIS_URL, **timeouts) as client:
            return bool(is_suspended(client))
    except RedisError:
        return False
