"""Requests for single postings, after the list: direct checks and detail pages. None of them is required.

They run outside any transaction, and write their answers into the reading. Only its commit changes a posting.
"""

from contextlib import suppress

from scans.believability import quarantine_reason
from scans.evidence import compare
from scans.followup import checks, details, odd_rows
from scans.followup.asking import Asker
from scans.followup.index import IndexCheck
from scans.gateway.client import Gateway
from scans.reading import Reading
from scans.recorder import Recorder
from scans.stored_postings import open_postings
from sources.adapters.types import BrokenResponse
from sources.models import Source


def follow_up(source: Source, reading: Reading, gateway: Gateway, recorder: Recorder) -> None:
    adapter = source.adapter
    if not (reading.board_list.doubt or adapter.needs_details or source.may_have_task):
        return
    stored = open_postings(source.pk)
    asker = Asker(source, reading, gateway, recorder)
    held = checks.held_postings(source, reading, stored)
    checks.note_unlisted(reading, held)
    if not asker.can_ask:
        odd_rows.account_for_missing(source, reading, stored)
        return
    # Running out of time or patience ends these requests, and leaves the list as good as it was.
    with suppress(BrokenResponse):
        if adapter.list_may_lag:
            IndexCheck(asker, stored, held).run()
        else:
            checks.check_missing(asker, stored, held)
        # Nothing of a scan that is not believed is applied, so its details would be fetched for nothing.
        if adapter.needs_details and not quarantine_reason(compare(reading, stored, source)):
            details.fetch_details(asker, stored)
    if adapter.needs_details and source.read_with not in ("", source.versions):
        details.reread_details(source, reading, stored)
