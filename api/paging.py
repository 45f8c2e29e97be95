"""Keyset paging, newest first. A page costs the same however deep it is, and however many jobs share a date."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import Field, Func, Value
from django.db.models.lookups import LessThan
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api.publication import Documents, Entry

PARAMETERS = ("cursor", "page_size")
DEFAULT_SIZE = 50
LARGEST_SIZE = 500


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    next_query: str | None


def paginate(documents: Documents, query: QueryDict) -> Page:
    size = page_size(query.get("page_size") or str(DEFAULT_SIZE))
    if cursor := query.get("cursor"):
        listed_at, job_id = read_cursor(cursor)
        documents = documents.filter(LessThan(row("listed_at", "job"), row(Value(listed_at), Value(job_id))))
    entries = list(documents.order_by("-listed_at", "-job_id")[: size + 1])
    if len(entries) <= size:
        return Page(entries, None)
    following = query.copy()
    following["cursor"] = cursor_after(entries[size - 1])
    return Page(entries[:size], following.urlencode())


def row(*values: str | Value) -> Func:
    """Rows compare in index order, which `a < x OR (a = x AND b < y)` does not."""
    return Func(*values, function="ROW", output_field=Field())


def page_size(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= LARGEST_SIZE):
        raise ValidationError({"page_size": [f"Give a whole number from 1 to {LARGEST_SIZE}."]})
    return int(text)


def cursor_after(entry: Entry) -> str:
    return urlsafe_b64encode(f"{entry['listed_at'].isoformat()} {entry['job_id']}".encode()).decode().rstrip("=")


def read_cursor(cursor: str) -> tuple[datetime, UUID]:
    try:
        moment, job_id = urlsafe_b64decode(cursor + "==").decode().split(" ")
        return datetime.fromisoformat(moment).astimezone(UTC), UUID(job_id)
    except (ValueError, OverflowError):
        raise ValidationError({"cursor": ["This is not a cursor from `next`."]}) from None
