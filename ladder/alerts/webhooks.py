"""Messages as JSON, signed as the Standard Webhooks specification describes."""

import base64
import hashlib
import hmac
import secrets
import time
from functools import partial
from itertools import accumulate, takewhile

import msgspec
import requests
from django.conf import settings

from api.serializers import JobSerializer
from ladder.alerts.complaints import overhearing
from ladder.alerts.messages import TIMEOUT_SECONDS, Digest, Message, Undelivered, is_rehearsal
from scans.gateway.transport import failed_reply

SECRET_PREFIX = "whsec_"
# A program needs every job, so those that do not fit follow in another message. nginx takes a megabyte by default.
MOST_JOBS = 1000
MOST_BYTES_OF_JOBS = 990_000


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def message_for(digest: Digest) -> Message:
    subscription = digest.subscription
    serializer = JobSerializer(digest.jobs, many=True, context={"origin": digest.origin})
    encoded = [
        msgspec.json.encode({**shown, "apply_url": digest.links.apply(job)})
        for job, shown in zip(digest.jobs, serializer.data, strict=True)
    ]
    sizes = accumulate(len(job) + 1 for job in encoded)
    count = max(1, len(list(takewhile(lambda size: size <= MOST_BYTES_OF_JOBS, sizes))))
    job_ids = [job.id for job in digest.jobs[:count]]
    document = {
        "type": "test" if digest.is_test else "jobs.new",
        "timestamp": digest.now,
        "site": digest.site.name,
        "alert": subscription.name,
        "search": subscription.search,
        "rehearsal": is_rehearsal(),
        "jobs": [msgspec.Raw(job) for job in encoded[:count]],
    }
    body = msgspec.json.encode(document)
    # The same jobs give the same id, so that a receiver can tell a repeat.
    identity = [subscription.key, digest.now if digest.is_test else None, sorted(job_ids)]
    message_id = f"msg_{hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:32]}"
    post = partial(send, subscription.target, subscription.secret, message_id, body)
    return Message(msgspec.json.format(body).decode(), job_ids, post)


def signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signed = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(signed).decode()}"


def send(url: str, secret: str, message_id: str, body: bytes) -> None:
    """Not through the gateway, which bars private addresses: an operator's receiver is often on one."""
    timestamp = str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": settings.LADDER_USER_AGENT,
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(secret, message_id, timestamp, body),
    }
    try:
        with (
            overhearing(),
            requests.post(
                url, body, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
            ) as response,
        ):
            status = response.status_code
    except requests.exceptions.SSLError:  # Its own words name the host.
        raise Undelivered("No secure connection could be made. Check the host's certificate.") from None
    except ValueError:  # These quote the address.
        raise Undelivered("The webhook's address is not a valid URL.") from None
    except requests.RequestException as error:
        raise Undelivered(failed_reply(error).error) from None
    if not 200 <= status < 300:
        redirect = " Redirects are not followed." if 300 <= status < 400 else ""
        raise Undelivered(f"The webhook answered {status}.{redirect}")
