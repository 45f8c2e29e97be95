"""Opening and ending a source's quarantine: a run of scans that are not believed. The caller holds the locks."""

from datetime import datetime

from scans.models import Quarantine, Scan
from scans.source_status import set_needs_review, update_status
from sources.models import Source


def current_quarantine(source: Source) -> Quarantine | None:
    return Quarantine.objects.filter(source=source, ended_at=None).first()


def place_quarantine(source: Source, scan: Scan, now: datetime) -> None:
    """Open a quarantine, or point the current one at this newer scan. A rejected reason does not ask again."""
    quarantine = current_quarantine(source) or Quarantine(source=source, opened_at=now)
    quarantine.needs_review |= quarantine.reason != scan.reason
    quarantine.scan = scan
    quarantine.reason = scan.reason
    quarantine.save()
    update_status(source)


def end_quarantine(source: Source, now: datetime) -> None:
    if quarantine := current_quarantine(source):
        quarantine.ended_at = now
        set_needs_review(source, quarantine, needs_review=False)
