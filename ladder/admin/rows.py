"""One row of a stored list page."""

import json
from collections import deque
from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from ladder.admin.base import ReadOnlyAdmin
from scans.descriptions import text_of
from scans.models import Revision
from scans.models.body import DamagedBody
from sources.text import markup


def show_row(pages: ReadOnlyAdmin, request: HttpRequest, snapshot_id: int, row: int) -> HttpResponse:
    revisions = Revision.objects.select_related("snapshot__body", "occurrence__source")
    revision = revisions.filter(snapshot=snapshot_id, row=row).first()
    if revision is None or revision.snapshot is None:
        raise Http404
    entry = ""
    with suppress(DamagedBody):  # The link to the whole response says so.
        entry = entry_in(revision.snapshot.content, row, revision.occurrence.external_id)
    return pages.page(
        request,
        "admin/job/row.html",
        f"Row {row + 1} of scan {revision.snapshot.scan_id}",
        revision=revision,
        description=text_of(revision.pk),
        read={name.replace("_", " "): with_names(value) for name, value in revision.fields.items()},
        entry=entry,
    )


def with_names(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')}: {part}" for name, part in value.items() if part)
    return "; ".join(map(with_names, value)) if isinstance(value, list) else str(value)


def entry_in(body: bytes, row: int, posting_id: str) -> str:
    """That entry of the outermost JSON list whose entry at this place holds the id. Empty for XML and HTML.

    Each vendor keeps its list somewhere else, and adapters give only what they have read from it.
    """
    try:
        waiting: deque[Any] = deque([json.loads(body)])
    except (ValueError, RecursionError):
        return ""
    while waiting:
        value = waiting.popleft()
        if isinstance(value, dict):
            waiting.extend(value.values())
        elif isinstance(value, list):
            entry = value[row] if row < len(value) else None
            if isinstance(entry, dict) and any(posting_id in str(part) for part in entry.values() if is_plain(part)):
                return markup(json.dumps(entry, indent=2, ensure_ascii=False))
            waiting.extend(value)
    return ""


def is_plain(value: object) -> bool:
    return isinstance(value, str | int)
