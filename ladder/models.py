"""What the running of Ladder itself must remember."""

from django.db import models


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
