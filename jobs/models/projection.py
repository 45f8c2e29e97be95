from django.db import models
from django.db.models import Q

from jobs.models.job import Job, Portrait
from sources.models import Source


class OutboxEvent(models.Model):
    """Word for the projector that a job, or a source's permission, has changed. Projecting it deletes it."""

    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", db_index=False)
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+", db_index=False)
    due_at = models.DateTimeField(null=True, help_text="Set for a lapse, which happens without any write.")
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(due_at=None), name="outbox_immediate")]


class SearchDocument(Portrait):
    """A job as it may be published. Only the projector writes one."""

    job = models.OneToOneField(Job, models.PROTECT, primary_key=True, related_name="document")
    listed_at = models.DateTimeField(help_text='What "newest first" orders by.')
    work_mode = models.CharField(max_length=10, blank=True)
    posted_at = models.DateTimeField(null=True)
    deadline = models.DateField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["listed_at", "job"], condition=Q(status="active"), name="document_newest"),
            models.Index(fields=["level", "listed_at", "job"], condition=Q(status="active"), name="document_by_level"),
        ]


class Change(models.Model):
    """One entry of the change feed. One projector writes at a time, so ids rise in commit order."""

    class Kind(models.TextChoices):
        OPENED = "opened"
        UPDATED = "updated"
        CLOSED = "closed"
        REOPENED = "reopened"
        MERGED = "merged"
        REMOVED = "removed"

    job = models.ForeignKey(Job, models.PROTECT, related_name="changes")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField()
    backfill = models.BooleanField()
    merged_into = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", db_index=False)

    def __str__(self) -> str:
        return self.get_kind_display()
