"""The jobs whose deadline is in doubt, which sort last under `ordering=deadline`.

A day passes, or a board is read again, without any entry in the change feed. A job would then change its place in the
middle of a traversal, so a traversal keeps the doubts that it began with.
Its cursor names the day, and a stored list of jobs.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated
from uuid import UUID

import msgspec
from rest_framework.exceptions import ValidationError

from api.models import UnseenList
from api.published import UNSEEN_AFTER
from api.search import publication, sightings
from sources.digests import digest

# A list that no page has named for so long is deleted.
KEPT = timedelta(days=7)

Digest = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
# What a cursor holds: the day, and the digest of the list, if there is one.
Reference = tuple[date, Digest | None]


@dataclass(frozen=True)
class Doubts:
    today: date
    unseen_ids: list[UUID]


def at(now: datetime) -> Doubts:
    today = now.date()
    due = publication.active_documents().filter(due_on__gte=today, due_on__lt=publication.NO_DEADLINE)
    unseen = sightings.unseen_since(due, now - UNSEEN_AFTER)
    return Doubts(today, sorted(unseen.values_list("job", flat=True)))


def store(doubts: Doubts, now: datetime) -> Reference:
    """Every traversal that begins with the same jobs unseen shares one row, so no client can make the table grow."""
    if not doubts.unseen_ids:
        return doubts.today, None
    row = UnseenList(digest=digest(doubts.unseen_ids), job_ids=doubts.unseen_ids, used_at=now)
    if not UnseenList.objects.filter(pk=row.digest).update(used_at=now):
        UnseenList.objects.filter(used_at__lt=now - KEPT).delete()
        UnseenList.objects.bulk_create([row], ignore_conflicts=True)  # Another traversal may be storing the same list.
    return doubts.today, row.digest


def load(reference: Reference) -> Doubts:
    today, list_digest = reference
    if list_digest is None:
        return Doubts(today, [])
    stored = UnseenList.objects.filter(pk=list_digest).first()
    if stored is None:
        raise ValidationError({"cursor": ["This cursor has expired. Give none to start again."]})
    return Doubts(today, stored.job_ids)
