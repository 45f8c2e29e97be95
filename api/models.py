from django.db import models


class Allowance(models.Model):
    """One client's requests in its current window. The table is unlogged: a crash only starts the counts again."""

    client = models.TextField(primary_key=True)
    ends_at = models.DateTimeField()
    used = models.BigIntegerField()
