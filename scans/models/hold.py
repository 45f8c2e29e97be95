from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from scans.models.scan import Scan
from sources.models import Source


class ReviewCause(models.Model):
    source = models.ForeignKey(Source, models.PROTECT, related_name="%(class)ss")
    opened_at = models.DateTimeField()
    needs_review = models.BooleanField(default=True, help_text="It waits for a person.")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["source"], condition=Q(ended_at=None), name="one_current_%(class)s")
        ]


class Hold(ReviewCause):
    """Absences that the breaker kept from counting. While it stands, nothing on its source is struck."""

    held = ArrayField(models.BigIntegerField(), help_text="Occurrences that are open and missing.")
    returned = ArrayField(models.BigIntegerField(), default=list, blank=True)
    joined = ArrayField(models.BigIntegerField(), default=list, blank=True, help_text="Held since it opened.")
    kept = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="Kept by a person, so no check expires them."
    )
    from_checks = models.BooleanField(default=False, help_text="Direct checks tripped the breaker, not the list.")
    changed_at = models.DateTimeField(help_text="Since when scans have agreed on what is missing.")
    kept_until = models.DateTimeField(null=True, blank=True, help_text="A person chose to leave them open.")


class Quarantine(ReviewCause):
    """A run of complete scans that are not believable as the same board. None of their rows is applied."""

    scan = models.ForeignKey(Scan, models.PROTECT, related_name="+", help_text="The latest of them.")
    reason = models.CharField(max_length=30)
