from django.db import models
from django.db.models import Q

from sources.models import Source


class Incident(models.Model):
    """Many boards of one vendor turning bad together: a fault of the vendor's, not news from its employers."""

    vendor = models.CharField(max_length=30)
    opened_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vendor"], condition=Q(ended_at=None), name="one_open_incident")]

    def __str__(self) -> str:
        return f"Incident {self.pk} at {self.vendor}"


class AffectedQuerySet(models.QuerySet["Affected"]):
    def still_bad(self) -> "AffectedQuerySet":
        return self.filter(incident__ended_at=None, recovered=False)


class Affected(models.Model):
    """A source's part in an incident."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="affected", db_index=False)
    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    recovered = models.BooleanField(default=False)
    withdraw_since = models.DateTimeField(null=True, help_text="Set until its strikes since then are withdrawn.")

    objects = AffectedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["incident", "source"], name="affected_once")]
