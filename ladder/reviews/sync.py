"""Keeping a source's tasks in step with its state. The caller holds the company's lock."""

from datetime import datetime

from ladder.reviews import mass_expiry, quarantine, unreachable
from sources.models import Source


def sync_tasks(source: Source, now: datetime) -> None:
    mass_expiry.sync(source, now)
    quarantine.sync(source, now)
    unreachable.sync(source, now)
