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


class Throttle(models.Model):
    """How a vendor's refusals hold back the hosts that share one of its limits."""

    name = models.CharField(max_length=255, primary_key=True)
    paused_until = models.DateTimeField(null=True)
    refusals = models.PositiveSmallIntegerField(default=0, help_text="In a row, with no good answer between.")
    slowdown = models.FloatField(default=1, help_text="How many times further apart requests go when the pause ends.")


class Quota(models.Model):
    """What is left of the share of a vendor's limit that detail pages, or direct checks, may take."""

    name = models.CharField(max_length=255, primary_key=True)
    left = models.PositiveIntegerField(default=0)
    renews_at = models.DateTimeField()


class DatabaseMode(models.Model):
    """Whether this database holds real or simulated boards. Its first scan decides."""

    only_row = models.BooleanField(primary_key=True, default=True)
    mode = models.CharField(max_length=10)
