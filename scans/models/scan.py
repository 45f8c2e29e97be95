from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex
from django.db import models
from django.db.models import Q

from sources.models import Prompt, Source


class Scan(models.Model):
    """One attempt to read a board, and what came of it."""

    class State(models.TextChoices):
        RUNNING = "running"
        COMMITTED = "committed"
        QUARANTINED = "quarantined"
        PARTIAL = "partial"
        FAILED = "failed"
        STALE = "stale"
        REFUSED = "refused"

    COUNTS = ("seen", "new", "changed", "struck", "expired", "reopened", "held")

    source = models.ForeignKey(Source, models.PROTECT, related_name="scans", db_index=False)
    generation = models.PositiveIntegerField(null=True, blank=True, help_text="A refused scan may take none.")
    state = models.CharField(max_length=12, choices=State, default=State.RUNNING)
    reason = models.CharField(max_length=30, blank=True)
    message = models.TextField(blank=True)
    prompt = models.CharField(max_length=12, choices=Prompt, blank=True, default="", db_default="")
    prompt_evidence = models.TextField(blank=True, default="", db_default="", help_text="What a look showed.")
    looks = models.PositiveIntegerField(default=0, db_default=0, help_text="At its board, since the scan before it.")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)

    seen = models.PositiveIntegerField(default=0)
    new = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    struck = models.PositiveIntegerField(default=0)
    expired = models.PositiveIntegerField(default=0)
    reopened = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)

    staged_ids = ArrayField(
        models.TextField(),
        null=True,
        blank=True,
        help_text="Posting ids that were seen but not applied. They count for the age backstop alone.",
    )
    struck_ids = ArrayField(models.BigIntegerField(), null=True, blank=True)

    class Meta:
        indexes = [
            BrinIndex(fields=["started_at"], name="scan_recent", autosummarize=True),
            models.Index(fields=["source", "started_at"], name="scan_history"),
            models.Index(fields=["state", "id"], condition=~Q(state="committed"), name="scan_not_committed"),
        ]

    def __str__(self) -> str:
        return f"Scan {self.pk}"

    @property
    def is_scheduled(self) -> bool:
        """One with no prompt was made by a decision, or by an earlier version."""
        return self.prompt not in ("", Prompt.ASKED)
