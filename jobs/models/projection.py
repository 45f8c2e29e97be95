"""What the projector reads and writes.

Jobs and companies are never deleted and these rows are copied from them, so those references go unchecked: a
foreign key costs PostgreSQL as much as the row itself.
"""

from datetime import UTC, date, datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Q

from jobs.models.job import Job, JobColumns
from sources.models import Company, Source

# A job from a source's first scan, with no posting date, is not news. It sorts last, as one with no deadline does.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
NO_DEADLINE = date.max
LISTED = Q(status="active")


class OutboxEvent(models.Model):
    """Word for the projector that a job, or a source's permission, has changed. Projecting it deletes it."""

    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", db_index=False, db_constraint=False)
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+", db_index=False)
    due_at = models.DateTimeField(null=True, help_text="For a lapse, which comes without any write, or for a retry.")
    created_at = models.DateTimeField()
    attempts = models.IntegerField(db_default=0, help_text="Counted before each, so that one that kills counts too.")
    error = models.TextField(db_default="", help_text="Of the last attempt. Empty if the projector did not outlive it.")
    is_widening = models.BooleanField(db_default=False, help_text="A new scope may let the job in, which is no news.")

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(due_at=None), name="outbox_immediate"),
            models.Index(fields=["job"], condition=Q(attempts__gt=0), name="outbox_attempted"),
            models.Index(fields=["job"], condition=Q(is_widening=True), name="outbox_widening"),
            models.Index(fields=["id"], condition=Q(is_widening=False), name="outbox_urgent"),
        ]


class SearchDocument(JobColumns):
    """A job as it may be published. The projector writes it, and retention may clear its description."""

    job = models.OneToOneField(Job, models.PROTECT, primary_key=True, related_name="document", db_constraint=False)
    company = models.ForeignKey(Company, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    listed_at = models.DateTimeField(help_text='What "newest first" orders by.')
    due_on = models.DateField(help_text='What "closing soonest" orders by.')
    heading = SearchVectorField(help_text="Title, company, department and places: what relevance orders by.")
    order_digest = models.BigIntegerField(help_text="A digest of the three columns that order it.")
    words = SearchVectorField(help_text="The heading, the level, and an early-career job's description.")
    facets = ArrayField(models.TextField(), help_text='What it is counted under, such as "country:CA,region:Quebec".')
    tags = ArrayField(models.TextField(), help_text="Its facets without case or accents, and where it is, for filters.")
    latitudes = ArrayField(models.FloatField(), db_default=[], help_text="Of the centres of its cities.")
    longitudes = ArrayField(models.FloatField(), db_default=[])
    family = models.BigIntegerField(null=True, help_text="A digest of its company, level and role.")
    yearly_pay = models.FloatField(null=True, help_text="The top of its range, over a full-time year.")
    private_tokens = ArrayField(models.TextField(), help_text="Its ids and board tokens, which no reader may see.")
    redacted = models.JSONField(help_text="The facts that held a private token, without it.")
    permit = models.BigIntegerField(help_text="A digest of the permissions that it was written under.")

    class Meta:
        indexes = [
            models.Index(fields=["listed_at", "job"], condition=LISTED, name="document_newest"),
            models.Index(fields=["level", "listed_at", "job"], condition=LISTED, name="document_by_level"),
            models.Index(fields=["due_on", "job"], condition=LISTED, name="document_soonest"),
            # It holds all that counting by company, by level and by family reads.
            models.Index(
                fields=["company"], include=["status", "level", "source_ids", "family"], name="document_by_company"
            ),
            models.Index(fields=["yearly_pay"], condition=LISTED & Q(yearly_pay__isnull=False), name="document_pay"),
            models.Index(fields=["family"], condition=LISTED, name="document_family"),
            GinIndex(fields=["words"], condition=LISTED, name="document_words"),
            # Relevance ranks only the jobs with a word in their heading, not all with it in their description.
            # These two have no condition, because PostgreSQL never intersects two indexes that share one.
            GinIndex(fields=["heading"], name="document_heading"),
            GinIndex(fields=["tags"], name="document_tags"),
        ]


class FormerDocument(models.Model):
    """What the filters read of a document that has changed or gone, apart from its words.

    The change feed tells by these which searches a job has matched. They stay until it has long left the listing.
    """

    id = models.UUIDField(primary_key=True, help_text="A digest of the other columns.")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+", db_constraint=False)
    company = models.ForeignKey(Company, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    level = models.CharField(max_length=12)
    tags = ArrayField(models.TextField())
    latitudes = ArrayField(models.FloatField())
    longitudes = ArrayField(models.FloatField())
    yearly_pay = models.FloatField(null=True)
    listed_at = models.DateTimeField()
    due_on = models.DateField()

    class Meta:
        default_permissions = ()


class Change(models.Model):
    """One entry of the change feed. One projector writes at a time, so ids rise in commit order."""

    class Kind(models.TextChoices):
        OPENED = "opened"
        UPDATED = "updated"
        CLOSED = "closed"
        REOPENED = "reopened"
        MERGED = "merged"
        REMOVED = "removed"

    job = models.ForeignKey(Job, models.PROTECT, related_name="changes", db_constraint=False)
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField()
    backfill = models.BooleanField()
    merged_into = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", db_index=False)
    # Where the job stood before, if this change moved it. A reader who began paging earlier still finds it there.
    listed_at = models.DateTimeField(null=True)
    due_on = models.DateField(null=True)
    heading = SearchVectorField(null=True)
    to_every_search = models.BooleanField(db_default=False, help_text="Its job's former documents were pruned.")

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(listed_at__isnull=False), name="change_reordered")]

    def __str__(self) -> str:
        return self.get_kind_display()
