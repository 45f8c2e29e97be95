"""A traversal is one reader's way through the pages of a search.

Its cursor says where it began and how far it has come.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import msgspec
from rest_framework.exceptions import ValidationError

from api.search import doubts, horizons, reorderings
from api.search.doubts import Doubts, Reference
from api.search.effort import Effort
from api.search.filters import JobFilterSet
from api.search.orders import Horizon, Key, Order, order_of

ChangeId = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


@dataclass(frozen=True)
class Traversal:
    order: Order
    began: int  # The newest entry of the change feed at the first page.
    doubts: Doubts | None  # Only a traversal by deadline has them.
    after: Key | None = None
    backwards: bool = False  # On the way to the previous page.

    @property
    def direction(self) -> Order:
        return self.order.reversed() if self.backwards else self.order


class Cursor(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    began: ChangeId
    after: Any
    doubts: Reference | None = None
    backwards: bool = False
    horizon: Horizon | None = None

    def __str__(self) -> str:
        parts = [self.began, self.after, self.doubts, self.backwards, self.horizon]
        while not parts[-1]:  # Those at their defaults are left off.
            parts.pop()
        return urlsafe_b64encode(msgspec.json.encode(parts)).decode().rstrip("=")


def begin(effort: Effort) -> Traversal:
    search = effort.search
    began = reorderings.newest_change()
    ordering = search.chosen.get("ordering")
    in_doubt = doubts.at(search.now) if ordering == "deadline" else None
    horizon = horizons.horizon_for(effort) if ordering == "relevance" else None
    return Traversal(order_of(search, in_doubt, horizon), began, in_doubt)


def resume(search: JobFilterSet, text: str) -> Traversal:
    try:
        cursor = msgspec.json.decode(urlsafe_b64decode(text + "=="), type=Cursor)
        in_doubt = doubts.load(cursor.doubts) if cursor.doubts else None
        order = order_of(search, in_doubt, cursor.horizon)
        after = msgspec.convert(cursor.after, order.key_type)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise ValidationError(
            {"cursor": ["This is not a cursor from `next` or `previous`, for this ordering."]}
        ) from None
    return Traversal(order, cursor.began, in_doubt, after, cursor.backwards)


def cursors(
    traversal: Traversal, *, after: Key | None, before: Key | None, now: datetime
) -> tuple[str | None, str | None]:
    """Those of the next page and of the previous one."""
    reference = doubts.store(traversal.doubts, now) if traversal.doubts and (after or before) else None
    horizon = traversal.order.horizon
    return (
        str(Cursor(traversal.began, after, reference, horizon=horizon)) if after else None,
        str(Cursor(traversal.began, before, reference, backwards=True, horizon=horizon)) if before else None,
    )
