from django.db import models
from django.db.models import Q

from sources.models import Source


class TaskQuerySet(models.QuerySet["ReviewTask"]):
    def open(self) -> "TaskQuerySet":
        return self.filter(closed_at=None)

    def queue(self) -> "TaskQuerySet":
        """What is worth a person's time, most at stake first. Duplicates among senior roles are not."""
        return self.open().exclude(kind=ReviewTask.Kind.DUPLICATE_SUSPECTED, stake=0).order_by("-stake", "pk")


class ReviewTask(models.Model):
    """A question for a person. Each cause has one open task at most."""

    class Kind(models.TextChoices):
        MASS_EXPIRY_SUSPECTED = "mass_expiry_suspected", "Mass expiry suspected"
        SCAN_QUARANTINED = "scan_quarantined", "Scan quarantined"
        DUPLICATE_SUSPECTED = "duplicate_suspected", "Duplicate suspected"
        SOURCE_UNREACHABLE = "source_unreachable", "Source unreachable"
        VENDOR_INCIDENT = "vendor_incident", "Vendor incident"

    kind = models.CharField(max_length=30, choices=Kind)
    cause = models.CharField(max_length=100)
    source = models.ForeignKey(Source, models.PROTECT, null=True, blank=True, related_name="tasks")
    summary = models.TextField()
    evidence = models.JSONField(help_text="What a decision would act on.")
    stake = models.PositiveIntegerField("early-career jobs", default=0)
    opened_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cause"], condition=Q(closed_at=None), name="one_open_task_for_a_cause")
        ]
        indexes = [models.Index(fields=["-stake", "id"], condition=Q(closed_at=None), name="task_queue")]
        permissions = [("resolve_reviewtask", "Can resolve review tasks")]

    def __str__(self) -> str:
        return f"Task {self.pk}: {self.get_kind_display()}"


class ReviewDecision(models.Model):
    """An answer to a task, or the undoing of one. The database refuses to change or delete it."""

    CLEARED = "cleared"  # The cause went away by itself.
    UNDO = "undo"

    task = models.ForeignKey(ReviewTask, models.PROTECT, related_name="decisions")
    action = models.CharField(max_length=20)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    note = models.TextField(blank=True)
    outcome = models.TextField()
    evidence = models.JSONField(help_text="What the task showed at the time.")
    effect = models.JSONField(default=dict, blank=True, help_text="What undoing it must reverse.")

    def __str__(self) -> str:
        return self.action
