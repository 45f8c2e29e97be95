from typing import TypeVar

import msgspec
from django.db import models
from django.db.models import Q

from ladder.reviews.evidence import (
    DuplicateEvidence,
    IncidentEvidence,
    MassExpiryEvidence,
    QuarantineEvidence,
    ReportEvidence,
    SuggestionEvidence,
    TaskEvidence,
    UnreachableEvidence,
)
from sources.models import Source

Evidence = TypeVar("Evidence", bound=TaskEvidence)
Effect = TypeVar("Effect", bound=msgspec.Struct)


class TaskQuerySet(models.QuerySet["ReviewTask"]):
    def open(self) -> "TaskQuerySet":
        return self.filter(closed_at=None)

    def queue(self) -> "TaskQuerySet":
        """The open tasks, most at stake first. Duplicates with no early-career job among them are left out."""
        return self.open().exclude(kind=ReviewTask.Kind.DUPLICATE_SUSPECTED, stake=0).order_by("-stake", "pk")


class ReviewTask(models.Model):
    """A question for a person.

    Its `cause` names what raised it, such as "hold:12", and a cause has at most one open task.
    Its `stake` counts the open early-career jobs that it is about, which orders the queue.
    """

    class Kind(models.TextChoices):
        MASS_EXPIRY_SUSPECTED = "mass_expiry_suspected", "Mass expiry suspected"
        SCAN_QUARANTINED = "scan_quarantined", "Scan quarantined"
        DUPLICATE_SUSPECTED = "duplicate_suspected", "Duplicate suspected"
        SOURCE_UNREACHABLE = "source_unreachable", "Source unreachable"
        VENDOR_INCIDENT = "vendor_incident", "Vendor incident"
        SUGGESTION = "suggestion", "Visitor’s suggestion"
        JOB_REPORTED = "job_reported", "Job reported"

    EVIDENCE_TYPES: dict[str, type[TaskEvidence]] = {
        Kind.MASS_EXPIRY_SUSPECTED: MassExpiryEvidence,
        Kind.SCAN_QUARANTINED: QuarantineEvidence,
        Kind.DUPLICATE_SUSPECTED: DuplicateEvidence,
        Kind.SOURCE_UNREACHABLE: UnreachableEvidence,
        Kind.VENDOR_INCIDENT: IncidentEvidence,
        Kind.SUGGESTION: SuggestionEvidence,
        Kind.JOB_REPORTED: ReportEvidence,
    }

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

    def read_evidence(self) -> TaskEvidence:
        """The evidence as the type that this kind of task has."""
        return self.evidence_as(self.EVIDENCE_TYPES[self.kind])

    def evidence_as(self, evidence_type: type[Evidence]) -> Evidence:
        """The evidence, for a caller that knows which kind of task this is."""
        return msgspec.convert(self.evidence, evidence_type)

    def set_evidence(self, evidence: TaskEvidence) -> None:
        self.evidence = msgspec.to_builtins(evidence)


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

    def evidence_as(self, evidence_type: type[Evidence]) -> Evidence:
        return msgspec.convert(self.evidence, evidence_type)

    def effect_as(self, effect_type: type[Effect]) -> Effect:
        """The effect, as the type that its answer recorded. Those types are in `ladder.answers`."""
        return msgspec.convert(self.effect, effect_type)
