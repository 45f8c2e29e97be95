"""Who wants to hear of which jobs, and what each has been told."""

import secrets
from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from jobs.models import Job
from sources.plurals import counted

PERIODS = {"daily": timedelta(days=1), "weekly": timedelta(days=7)}
UNCONFIRMED_FOR = timedelta(days=3)
# The columns of `Retried` while nothing fails.
HEALTHY = {"failures": 0, "error": "", "retry_at": None}


def new_key() -> str:
    return secrets.token_hex(16)


class Retried(models.Model):
    """Something that messages go to, and how it has been failing."""

    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    error = models.TextField(blank=True, help_text="Of the last attempt. It holds no secret.")
    retry_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class SubscriptionQuerySet(models.QuerySet["Subscription"]):
    def of_operators(self) -> "SubscriptionQuerySet":
        return self.exclude(kind=Subscription.Kind.EMAIL)

    def of_students(self) -> "SubscriptionQuerySet":
        return self.filter(kind=Subscription.Kind.EMAIL)

    def started(self) -> "SubscriptionQuerySet":
        return self.exclude(started_at=None)

    def paused(self) -> "SubscriptionQuerySet":
        return self.exclude(paused_at=None)


class Subscription(Retried):
    """A saved search and a target. An operator's has a name, and is called an alert."""

    class Kind(models.TextChoices):
        APPRISE = "apprise"
        WEBHOOK = "webhook"
        EMAIL = "email"

    class Frequency(models.TextChoices):
        AT_ONCE = "at_once", "At once"
        DAILY = "daily"
        WEEKLY = "weekly"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=60, blank=True)
    search = models.TextField(blank=True, help_text="A query string of the listing's filters.")
    target = models.TextField(help_text="A URL or an e-mail address. It is only ever shown masked.")
    secret = models.TextField(blank=True, help_text="What a webhook's messages are signed with.")
    mailbox = models.TextField(blank=True, db_index=True, help_text="The same for each spelling of an e-mail address.")
    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.AT_ONCE)
    key = models.CharField(max_length=32, unique=True, default=new_key, help_text="In the links of its e-mails.")
    origin = models.TextField(help_text="The site's address when it was made, for want of LADDER_PUBLIC_URL.")
    employer_links = models.BooleanField(default=False, help_text="Link to the employer where that is permitted.")
    for_rehearsal = models.BooleanField(help_text="A rehearsal may send to it.")
    created_at = models.DateTimeField()
    invited_at = models.DateTimeField(null=True, help_text="When the student was asked to confirm.")
    started_at = models.DateTimeField(null=True, help_text="Jobs published from then on are announced.")
    paused_at = models.DateTimeField(null=True)

    objects = SubscriptionQuerySet.as_manager()

    class Meta:
        verbose_name = "alert"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["name"], condition=~Q(name=""), name="alert_has_own_name")]

    def __str__(self) -> str:
        return self.name or f"Subscription {self.pk}"

    @property
    def is_by_mail(self) -> bool:
        return self.kind == Subscription.Kind.EMAIL

    def next_digest_at(self, now: datetime) -> datetime:
        """Daily and weekly digests go out at the time of day, and of week, at which the student confirmed."""
        period = PERIODS.get(self.frequency)
        if period is None or self.started_at is None:
            return now
        return self.started_at + period * ((now - self.started_at) // period + 1)


class Ending(models.Model):
    """That a subscription was ended, so that a restore does not bring it back. Its key says nothing of a person."""

    key = models.CharField(max_length=32, primary_key=True)

    class Meta:
        default_permissions = ()


class News(models.Model):
    """A job that the public has not had before."""

    job = models.OneToOneField(Job, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False)
    published_at = models.DateTimeField()
    revision = models.BigIntegerField(help_text="The last that the employer gave, as far as the feed has been read.")
    match_at = models.DateTimeField(null=True, help_text="When to match it against the searches. Empty once it was.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["match_at"], condition=Q(match_at__isnull=False), name="news_to_match")]


class Announcement(models.Model):
    """That a job is to be announced to a subscription, or has been.

    One batch of jobs can make a million, and a foreign key costs PostgreSQL more than the row itself.
    """

    pk = models.CompositePrimaryKey("job", "subscription")
    job = models.ForeignKey(Job, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    subscription = models.ForeignKey(
        Subscription, models.DO_NOTHING, related_name="announcements", db_index=False, db_constraint=False
    )
    due_at = models.DateTimeField(null=True, help_text="Empty once it has been delivered.")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["subscription", "due_at"], condition=Q(due_at__isnull=False), name="announcement_due")
        ]


class Delivery(models.Model):
    """One attempt to send one message."""

    class Purpose(models.TextChoices):
        JOBS = "jobs"
        TEST = "test"
        CONFIRMATION = "confirmation"

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="deliveries")
    at = models.DateTimeField()
    purpose = models.CharField(max_length=12, choices=Purpose)
    jobs = models.PositiveIntegerField()
    error = models.TextField(blank=True, help_text="Empty if it was delivered.")

    class Meta:
        verbose_name_plural = "deliveries"
        default_permissions = ()

    @property
    def contents(self) -> str:
        return counted(self.jobs, "job") if self.purpose == Delivery.Purpose.JOBS else self.get_purpose_display()

    @property
    def outcome(self) -> str:
        return self.error or "Delivered."


class Progress(models.Model):
    """How far the change feed has been read for news."""

    only_row = models.BooleanField(primary_key=True, default=True)
    change = models.BigIntegerField(default=0)
    settled_at = models.DateTimeField(null=True, help_text="Whatever was stored before then has been through the feed.")
    restored_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()


class MailServer(Retried):
    """Where students' e-mail is handed in. Without this row, the site offers none."""

    only_row = models.BooleanField(primary_key=True, default=True)
    url = models.TextField(help_text="It may hold a password, and is only ever shown masked.")
    sender = models.TextField()

    class Meta:
        default_permissions = ()
