from django.contrib.postgres.fields import ArrayField
from django.db import models


class Allowance(models.Model):
    """One client's requests in its current window. The table is unlogged: a crash only starts the counts again."""

    client = models.TextField(primary_key=True)
    ends_at = models.DateTimeField()
    used = models.BigIntegerField()


class UnseenList(models.Model):
    """The jobs with a deadline ahead that were long unseen when some traversal began. Its cursors name this row."""

    digest = models.BigIntegerField(primary_key=True)
    job_ids = ArrayField(models.UUIDField())
    used_at = models.DateTimeField()
