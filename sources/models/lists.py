"""Jobs that no board of ours carries, and the lists that they are on."""

from datetime import date, datetime, time, timedelta

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from sources.adapters.listed import JobDetails
from sources.models.source import Source

DEFAULT_LIFE = timedelta(days=60)


class JobList(models.Model):
    """The jobs that staff added by hand, those of one imported file, or someone's list that is read every day."""

    class Kind(models.TextChoices):
        BY_HAND = "by_hand"
        IMPORTED = "imported"
        FOLLOWED = "followed"

    BY_HAND_NAME = "by-hand"

    name = models.SlugField(max_length=80, unique=True, allow_unicode=True)
    kind = models.CharField(max_length=10, choices=Kind)
    level = models.CharField(max_length=12, blank=True, help_text="Of the rows that give none.")
    read_at = models.DateTimeField(null=True, blank=True, help_text="When it was last read whole.")
    row_keys = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="The open rows of that reading."
    )
    outcome = models.TextField(blank=True, help_text="What that reading came to.")

    # The rest is for a followed list.
    url = models.TextField(blank=True)
    followed_by = models.CharField(max_length=200, blank=True)
    followed_at = models.DateTimeField(null=True, blank=True)
    next_read_at = models.DateTimeField(null=True, blank=True, help_text="Empty once it is no longer followed.")
    error = models.TextField(blank=True, help_text="Why the last attempt read nothing.")
    board_approval = models.JSONField(null=True, blank=True, help_text="Who approved its new boards, why and when.")
    row_approval = models.JSONField(null=True, blank=True, help_text="The same for publishing its own rows.")
    boards = models.ManyToManyField(Source, related_name="added_by_lists", blank=True, help_text="Those that it added.")

    class Meta:
        verbose_name = "list"
        constraints = [models.UniqueConstraint(fields=["url"], condition=~Q(url=""), name="list_is_followed_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_followed(self) -> bool:
        return self.next_read_at is not None


class ListedJobQuerySet(models.QuerySet["ListedJob"]):
    def current(self, now: datetime) -> "ListedJobQuerySet":
        """Those that should have an open posting."""
        return self.filter(state=ListedJob.State.LISTED, ends_at__gt=now)


class ListedJob(models.Model):
    """One job on a list. Its source holds that list's jobs at one company, and has a posting whose id is `key`."""

    class State(models.TextChoices):
        LISTED = "listed"
        DROPPED = "dropped"  # By its list, which can bring it back.
        REMOVED = "removed"  # By a person, or because its board closed it. Only a person can bring it back.

    job_list = models.ForeignKey(JobList, models.PROTECT, related_name="jobs", verbose_name="list")
    source = models.ForeignKey(Source, models.PROTECT, related_name="listed_jobs", db_index=False)
    key = models.TextField(db_collation="C")
    given = models.JSONField(help_text="Its details, as they were given.")
    board = models.TextField(blank=True, db_index=True, help_text="The vendor and key of the board at its address.")
    origin = models.TextField(help_text="Who entered it, or where it stood in its file.")
    state = models.CharField(max_length=10, choices=State, default=State.LISTED)
    listed_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    is_news = models.BooleanField(help_text="It did not come with its list's first reading.")
    is_edited = models.BooleanField(default=False, help_text="By staff, so its list no longer changes it.")
    is_held = models.BooleanField(default=False, help_text="Its list lacks it, but had shrunk too much to be believed.")
    is_pending = models.BooleanField(default=True, help_text="Its posting has yet to follow its latest change.")
    changed_at = models.DateTimeField()
    changed_by = models.CharField(max_length=200, blank=True)

    objects = ListedJobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="listed_job_is_one_posting")]

    def __str__(self) -> str:
        return f"{self.given['title']} at {self.given['company']}"

    @property
    def details(self) -> JobDetails:
        return msgspec.convert(self.given, JobDetails)

    def set_details(self, details: JobDetails) -> None:
        self.given = msgspec.json.decode(msgspec.json.encode(details))
        if last_day := details.until or details.deadline:
            self.ends_at = datetime.combine(last_day, time.max, self.listed_at.tzinfo)
        else:
            self.ends_at = self.listed_at + DEFAULT_LIFE

    @property
    def last_day(self) -> date:
        return self.ends_at.date()

    def status(self, now: datetime) -> str:
        """Its state, or `ended`."""
        return "ended" if self.state == self.State.LISTED and self.ends_at <= now else str(self.state)


class ListChange(models.Model):
    """What a person did to some listed jobs at once, with what undoing it needs."""

    job_list = models.ForeignKey(JobList, models.PROTECT, related_name="changes", verbose_name="list")
    jobs = models.ManyToManyField(ListedJob, related_name="changes")
    summary = models.TextField()
    note = models.TextField(blank=True)
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    before = models.JSONField(help_text="By id, the columns of each job that was there already.")
    undone_by = models.CharField(max_length=200, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Change {self.pk}"
