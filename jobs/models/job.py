from django.contrib.postgres.fields import ArrayField
from django.db import models

from scans.models import Occurrence, Revision
from sources.models import Company

NO_VACANCY = models.Q(facts__vacancy=False)


class JobColumns(models.Model):
    """A job as some of its occurrences show it."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        EXPIRED = "expired"
        MERGED = "merged"

    company = models.ForeignKey(Company, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status)
    level = models.CharField(max_length=12)
    facts = models.JSONField()
    source_ids = ArrayField(models.BigIntegerField(), help_text="Exactly the sources whose facts these are.")
    description = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    apply_to = models.TextField(blank=True, help_text="The employer's page. Only the apply redirect shows it.")
    first_seen_at = models.DateTimeField()
    backfill = models.BooleanField(help_text="Found by its source's first scan.")
    digest = models.BigIntegerField(help_text="Of everything that a reader can notice.")

    class Meta:
        abstract = True


class Job(JobColumns):
    """One vacancy, as the public knows it. It is active while any of its occurrences is."""

    id = models.UUIDField(primary_key=True, editable=False)
    title = models.TextField()
    hidden = models.BooleanField(default=False, help_text="By a reviewer.")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["status", "id"], condition=~models.Q(status="active"), name="job_not_active"),
            models.Index(fields=["id"], condition=NO_VACANCY, name="job_no_vacancy"),
        ]

    def __str__(self) -> str:
        return self.title


class Member(models.Model):
    """Which job an occurrence belongs to."""

    occurrence = models.OneToOneField(Occurrence, models.PROTECT, primary_key=True, related_name="member")
    job = models.ForeignKey(Job, models.PROTECT, related_name="members")
    home = models.UUIDField(help_text="The id of its job when it is the oldest occurrence in it.")

    def __str__(self) -> str:
        return f"Occurrence {self.occurrence_id}"
