from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce

from scans.models.scan import Scan
from scans.models.snapshot import Snapshot
from sources.models import Source


def last_sighting(path: str = "") -> Coalesce:
    """When the occurrence at `path` was last seen: its own time, else its source's, else its discovery."""
    return Coalesce(f"{path}last_seen_at", f"{path}source__sighted_at", f"{path}first_seen_at")


class OccurrenceQuerySet(models.QuerySet["Occurrence"]):
    def still_open(self) -> "OccurrenceQuerySet":
        return self.exclude(status=Occurrence.Status.EXPIRED)


class Occurrence(models.Model):
    """One vendor posting id on one source."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        EXPIRED = "expired"
        UNKNOWN = "unknown"  # Its id was seen, but no title yet. Never published.

    source = models.ForeignKey(Source, models.PROTECT, related_name="occurrences", db_index=False)
    external_id = models.TextField(db_collation="C")
    ref = models.TextField(blank=True, help_text="What a request for this posting needs besides its id.")
    status = models.CharField(max_length=10, choices=Status)
    strikes = models.PositiveSmallIntegerField(default=0)
    first_seen_at = models.DateTimeField()
    backfill = models.BooleanField(help_text="Found by its source's first scan, so its discovery is not news.")
    last_seen_at = models.DateTimeField(
        null=True,
        blank=True,
        help_text="Empty while it is on the board: the source's time then stands for it.",
    )
    row_digest = models.BigIntegerField(null=True, blank=True)
    title_place_digest = models.BigIntegerField(
        null=True, blank=True, help_text="A digest of its row's title and places."
    )
    content_digest = models.BigIntegerField(null=True, blank=True, help_text="Of those, and its text or requisition.")
    described = models.BooleanField(default=False, help_text="Its last list row had a description.")
    detail_digest = models.BigIntegerField(null=True, blank=True)
    detail_at = models.DateTimeField(null=True, blank=True, help_text="Empty when its detail page is wanted.")
    unanswered_at = models.DateTimeField(
        null=True, blank=True, help_text="When a request for it last failed. Such postings wait their turn."
    )
    dropped_at = models.DateTimeField(
        null=True, blank=True, help_text="Since when its site's index, read whole, has had room for it and lacked it."
    )

    objects = OccurrenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "external_id"], name="occurrence_is_one_id"),
            models.CheckConstraint(
                condition=~Q(status="expired", last_seen_at=None), name="expired_occurrence_has_own_time"
            ),
        ]
        indexes = [
            models.Index(fields=["source"], condition=~Q(status="expired"), name="occurrence_open"),
            models.Index(
                fields=["last_seen_at"],
                condition=~Q(status="expired") & Q(last_seen_at__isnull=False),
                name="occurrence_missing",
            ),
        ]

    def __str__(self) -> str:
        return self.external_id


class Revision(models.Model):
    """What one list row or detail page said, each time that it changed. The database refuses to change it."""

    occurrence = models.ForeignKey(Occurrence, models.PROTECT, related_name="revisions")
    snapshot = models.ForeignKey(
        Snapshot, models.PROTECT, null=True, related_name="revisions", help_text="None once pruned."
    )
    row = models.PositiveIntegerField(null=True, blank=True, help_text="Its place in the list; none for a detail.")
    adapter_version = models.PositiveSmallIntegerField()
    fields = models.JSONField()
    description = models.TextField(blank=True, help_text="Empty if it is packed. Read either with `texts_of`.")
    packed_description = models.BinaryField(null=True, help_text="Its differences from its snapshot's body.")
    rests_on_sample = models.BooleanField(db_default=False, help_text="They are from its source's sample instead.")
    description_digest = models.BigIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Revision {self.pk}"


class TextSample(models.Model):
    """A few of a board's descriptions, which others are stored as differences from. It never changes or goes."""

    source = models.OneToOneField(Source, models.PROTECT, primary_key=True, related_name="+")
    compressed = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sample of source {self.source_id}"


class Verification(models.Model):
    """Why a posting closed or reopened."""

    class Reason(models.TextChoices):
        ABSENT = "absent"
        UNLISTED = "unlisted"
        REVIEWER = "reviewer"
        AGE_BACKSTOP = "age_backstop"
        SOURCE_RETIRED = "source_retired"
        END_DATE = "end_date"
        DROPPED = "dropped"
        REOPENED = "reopened"

    occurrence = models.ForeignKey(Occurrence, models.PROTECT, related_name="verifications")
    reason = models.CharField(max_length=20, choices=Reason)
    confidence = models.PositiveSmallIntegerField()
    evidence = models.TextField()
    at = models.DateTimeField()
    scan = models.ForeignKey(Scan, models.PROTECT, null=True, blank=True, related_name="verifications")
    by = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.get_reason_display()
