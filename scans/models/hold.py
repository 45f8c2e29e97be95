from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from sources.models import Source


class HoldQuerySet(models.QuerySet["Hold"]):
    def standing(self) -> "HoldQuerySet":
        return self.filter(ended_at=None)


class Hold(models.Model):
    """Absences that the breaker kept from counting. While it stands, nothing on its source is struck."""

    source = models.ForeignKey(Source, models.PROTECT, related_name="holds")
    held = ArrayField(models.BigIntegerField(), help_text="Occurrences that are open and missing.")
    returned = ArrayField(models.BigIntegerField(), default=list, blank=True)
    opened_at = models.DateTimeField()
    changed_at = models.DateTimeField(help_text="Since when scans have agreed on what is missing.")
    kept_until = models.DateTimeField(null=True, blank=True, help_text="A reviewer chose to leave them open.")
    asking = models.BooleanField(default=True, help_text="It waits for a person.")
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = HoldQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source"], condition=Q(ended_at=None), name="one_standing_hold")]

    def __str__(self) -> str:
        return f"Hold {self.pk}"
