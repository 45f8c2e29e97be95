from django.db import models


class Host(models.Model):
    """A host's robots.txt as last read. Empty text means no rules."""

    name = models.CharField(max_length=255, primary_key=True)
    robots = models.TextField(blank=True)
    fetched_at = models.DateTimeField()


class HostPace(models.Model):
    """When a host may next be asked, by any worker. The table is unlogged: a crash may empty it."""

    name = models.CharField(max_length=255, primary_key=True)
    next_at = models.DateTimeField()
    paused_until = models.DateTimeField()


class DatabaseMode(models.Model):
    """Whether this database holds real or simulated boards. Its first scan decides."""

    only_row = models.BooleanField(primary_key=True, default=True)
    mode = models.CharField(max_length=10)
