"""One look, from its claim to what it means for the next scan. It writes nothing but its source's row."""

import hashlib
import logging
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from scans.claim import database_mode, require_permission
from scans.gateway import throttle
from scans.gateway.client import LOOK, Forbidden
from scans.gateway.transport import Reply
from scans.gateway.waiting import Stopped
from scans.looks import prompting
from scans.looks.signs import Sign, sign_of
from scans.models import Scan
from scans.reading import FetchedPage
from scans.recorder import Overtaken, Recorder
from scans.walk import Walker, drive
from sources.adapters.types import BrokenResponse, Request, Row
from sources.db import bulk
from sources.db.compiled import compiled
from sources.digests import digest
from sources.locks import lock_sources
from sources.models import Source
from sources.text import text

# Some vendors must first be asked for a token, or for the board's number.
MOST_REQUESTS = 3
# Looks and scans together are planned to take under half of a pace, so they would fill one that is slowed this much.
TOO_SLOWED = 2
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Look:
    source: Source

    @property
    def source_id(self) -> int:
        return self.source.pk


@transaction.atomic
def claim_looks(source_ids: Collection[int], now: datetime) -> dict[int, Look]:
    """A look for each of these sources that is still due for one. If its worker dies, the source only rests."""
    sources = list(lock_those_due(source_ids, now))
    mode = cache(database_mode)
    looks = {}
    for source in sources:
        prompting.rest_from_looks(source, now)
        try:
            require_permission(source, now, mode)
        except Forbidden:  # Its next scan records the refusal.
            continue
        looks[source.pk] = Look(source)
    bulk.update(Source, [{"id": source.pk, "next_look_at": source.next_look_at} for source in sources])
    return looks


@compiled
def lock_those_due(source_ids: Collection[int], now: datetime) -> QuerySet[Source]:
    return Source.objects.due_for_look(now).select_for_update(no_key=True, skip_locked=True).filter(pk__any=source_ids)


def take_look(look: Look) -> None:
    """A look that fails is no failure of its board: the source only rests from looks for a while."""
    sign = None
    problem = ""
    try:
        sign = read_sign(look.source)
    except (Stopped, Overtaken):
        return
    except (Forbidden, BrokenResponse) as error:
        problem = str(error)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.exception("The look at %s hit an internal error", look.source)
        problem = text(f"{type(error).__name__}: {error}")
    if sign or problem:
        log.info("look", extra={"source": look.source.name, "outcome": sign.evidence if sign else problem})
    with transaction.atomic():
        [source] = lock_sources([look.source_id])
        if source.generation == look.source.generation:  # Otherwise a scan has seen more, or is about to.
            prompting.note_look(source, sign, timezone.now(), problem=problem)
            bulk.save(source)


def read_sign(source: Source) -> Sign | None:
    recorder = LookRecorder(source)
    looker = Looker(recorder.scan, recorder)
    first = looker.first_page()
    is_unchanged = first.earlier is not None and first.earlier.body_id == first.sha256
    # A walk in doubt may have read its first page twice, and kept the rows of only one reading.
    if is_unchanged and not source.last_doubt:
        return None
    return sign_of(first.page, looker.outline_of(first.earlier), unknown_rows(source, first.page.rows))


def unknown_rows(source: Source, rows: list[Row]) -> list[Row]:
    """Where a vendor has a row for each place, the posting's id is the row's `ref`."""
    listed = [row for row in rows if not row.unlisted and not row.names]
    keys = [key for row in listed for key in (row.id, row.ref)]
    stored = source.occurrences.still_open().filter(external_id__any=keys)
    known = set(stored.values_list("external_id", flat=True))
    return [row for row in listed if row.id not in known and row.ref not in known]


class LookRecorder(Recorder):
    """It permits each request as a scan's does, and stores none: no fact ever comes from a look."""

    def __init__(self, source: Source) -> None:
        super().__init__(Scan(source=source, generation=source.generation, started_at=timezone.now()))
        self.renew_at = datetime.max.replace(tzinfo=UTC)  # It has no lease.

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        applied = self.applied.get(digest(request))
        self.sha256 = applied.body_id if applied and reply.status == 304 else hashlib.sha256(reply.body).hexdigest()


class SeenEnough(Exception):
    def __init__(self, first: FetchedPage) -> None:
        self.first = first


class Looker(Walker):
    """Walks as a scan does, as far as the first page of postings."""

    purpose = LOOK

    def first_page(self) -> FetchedPage:
        self.require_public()
        try:
            drive(self.adapter.walk(self.source.board), self.pages, self.fetch_until_listed)
        except SeenEnough as end:
            return end.first
        raise BrokenResponse("malformed", "The board gave no page of postings.")

    def fetch_until_listed(self, request: Request) -> FetchedPage:
        if len(self.pages) >= MOST_REQUESTS:
            raise Forbidden("no_quota", f"No page of postings came within {MOST_REQUESTS} requests.")
        if throttle.slowdown(throttle.current(self.adapter.limit_group(request.host))) >= TOO_SLOWED:
            raise Forbidden("throttled", "The vendor has asked for fewer requests, so its pace is left to scans.")
        if not self.gateway.quota(request.host, self.purpose, 1):
            raise Forbidden("no_quota", "Looks have used their share of the vendor's limit.")
        fetched = self.fetch_page(request)
        if fetched.page.is_list:
            raise SeenEnough(fetched)
        return fetched
