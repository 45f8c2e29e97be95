"""What the running of Ladder itself must remember."""

from django.db import models

from jobs.models import Job
from sources.models import Source


class Heartbeat(models.Model):
    """When a recurring duty was last done, by any process."""

    SCHEDULER = "scheduler"
    WORKER = "worker"
    RETENTION = "retention"

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()


class Notice(models.Model):
    """That one target has been told of one cause."""

    target = models.BigIntegerField(help_text="A digest of its URL, which may hold a password.")
    cause = models.CharField(max_length=100)
    sent_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cause", "target"], name="notice_is_sent_once")]


class HourlyCount(models.Model):
    """How often something happened in one hour, so that a chart costs the same for any size of fleet."""

    hour = models.DateTimeField()
    name = models.CharField(max_length=20, help_text="A scan's state, or `opened` or `closed` for jobs.")
    count = models.PositiveIntegerField()
    last_change = models.BigIntegerField(null=True, help_text="The latest entry of the change feed that it counts.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hour", "name"], name="hourly_count_is_one")]


class SilentSource(Source):
    """For the admin's page of them."""

    class Meta:
        proxy = True
        default_permissions = ()


class NewJob(Job):
    """For the admin's page of them."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = "newly published job"
