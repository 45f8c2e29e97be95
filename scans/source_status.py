"""Whether a source waits for a reviewer. The caller holds the locks."""

from scans.models import Hold, Quarantine
from sources.models import Source


def set_needs_review(source: Source, cause: Hold | Quarantine, *, needs_review: bool) -> None:
    cause.needs_review = needs_review
    cause.save()
    update_status(source)


def update_status(source: Source) -> None:
    """An enabled source is in error while its hold or quarantine waits for a person."""
    causes = (source.holds, source.quarantines)
    waiting = any(cause.filter(ended_at=None, needs_review=True).exists() for cause in causes)
    status = Source.Status.ERROR if waiting else Source.Status.ACTIVE
    if source.is_enabled and source.status != status:
        source.status = status
        source.save(update_fields=["status"])
