"""The task that asks whether a scan that looks like another board should be applied."""

from datetime import datetime

from ladder.reviews import records
from ladder.reviews.evidence import QuarantineEvidence
from ladder.reviews.models import ReviewTask
from scans import incidents, quarantines
from sources.digests import digest
from sources.models import Source


def sync(source: Source, now: datetime) -> None:
    cause = f"quarantine:{source.pk}"
    quarantine = quarantines.current_quarantine(source)
    if not quarantine or not quarantine.needs_review:
        records.close_task(cause, "A later scan was believable, or the source was retired.", now)
    elif incidents.is_affected(source):
        records.close_task(cause, records.PART_OF_INCIDENT, now)
    else:
        evidence = QuarantineEvidence(reason=quarantine.reason, postings=digest(quarantine.scan.staged_ids))
        records.open_task(ReviewTask.Kind.SCAN_QUARANTINED, cause, source, quarantine.scan.message, evidence, now)
