"""Detail pages, at the vendors whose lists hold no descriptions."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings

from scans.followup.asking import Asker
from scans.followup.checks import NEVER
from scans.models import Revision, Snapshot
from scans.reading import Detail, Reading
from scans.stored_postings import StoredPosting
from sources.adapters.types import BrokenResponse, Row
from sources.facts.level import Level, level_of_title
from sources.models import Source

DETAIL_OLD_AFTER = timedelta(days=14)
DETAIL_ORDER = {Level.INTERNSHIP: 0, Level.NEW_GRAD: 0, Level.UNKNOWN: 1, Level.EXPERIENCED: 2}


def fetch_details(asker: Asker, stored: dict[str, StoredPosting]) -> None:
    reading = asker.reading
    unread = [row for key, row in reading.listed.items() if key not in reading.details and key not in reading.checks]
    rows = [row for row in unread if wants_detail(asker, row, stored.get(row.id))]
    rows.sort(key=lambda row: turn(row, stored.get(row.id)))
    wanted = [(row.id, row.ref) for row in rows]
    for posting_id, answer in asker.ask_each(wanted, Snapshot.Purpose.DETAIL, settings.LADDER_DETAIL_BUDGET):
        if isinstance(answer, Detail):
            reading.details[posting_id] = answer
        else:
            reading.failed_details.add(posting_id)


def wants_detail(asker: Asker, row: Row, stored: StoredPosting | None) -> bool:
    read_at = stored and stored.detail_at
    if asker.adapter.list_may_lag:  # Its pages are read again by direct check.
        is_wanted = not read_at and not row.described
    elif stored and read_at:
        has_changed = bool(row.title) and row.digest != stored.row_digest
        is_wanted = has_changed or asker.now - read_at > DETAIL_OLD_AFTER
    else:
        is_wanted = True
    # A row with no title is published only once its page is read, whatever its level.
    return is_wanted and (not row.title or settings.LADDER_SENIOR_DETAILS or level_of(row) is not Level.EXPERIENCED)


def turn(row: Row, stored: StoredPosting | None) -> tuple[datetime, int, datetime]:
    """Those that have not failed come first. Among them, early-career titles, and then the oldest copies."""
    failed_at = (stored and stored.unanswered_at) or NEVER
    read_at = (stored and stored.detail_at) or NEVER
    return failed_at, DETAIL_ORDER[level_of(row)], read_at


def level_of(row: Row) -> Level:
    """Without a title, its address hints at what it is."""
    return level_of_title(row.title or row.ref.replace("-", " ").replace("/", " "))


def reread_details(source: Source, reading: Reading, stored: dict[str, StoredPosting]) -> None:
    """Read the stored detail pages again with a newer adapter, without asking the vendor."""
    revisions = Revision.objects.filter(occurrence__any=[one.id for one in stored.values()], row=None)
    latest = revisions.order_by("occurrence", "-pk").distinct("occurrence")
    posting_ids = dict(latest.values_list("snapshot", "occurrence__external_id"))
    for snapshot in Snapshot.objects.filter(pk__any=posting_ids.keys() - {None}).select_related("body"):
        posting_id = posting_ids[snapshot.pk]
        fetched_at = stored[posting_id].detail_at
        if fetched_at and posting_id not in reading.details:
            with suppress(BrokenResponse):
                posting = source.adapter.read_detail(reading.board_list.board, snapshot.content)
                reading.details[posting_id] = Detail(posting, snapshot.pk, fetched_at)
