from django.db import models
from django.db.models import Q

from scans.models import Occurrence


class OverrideQuerySet(models.QuerySet["Override"]):
    def not_superseded(self) -> "OverrideQuerySet":
        return self.filter(superseded_by=None)

    def in_force(self) -> "OverrideQuerySet":
        return self.not_superseded().filter(withdrawn=False)


class Override(models.Model):
    """A reviewer's value for one field of a job, or its withdrawal. The database refuses to change or delete one."""

    occurrence = models.ForeignKey(Occurrence, models.PROTECT, related_name="overrides")
    field = models.CharField(max_length=20, help_text='A fact, or "hidden".')
    value = models.JSONField(null=True, blank=True)
    withdrawn = models.BooleanField(default=False)
    by = models.CharField(max_length=200)
    note = models.TextField(blank=True)
    at = models.DateTimeField()
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="superseded_by")

    objects = OverrideQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["occurrence", "field"], condition=Q(supersedes=None), name="override_first")
        ]

    def __str__(self) -> str:
        return f"Override of {self.field}"
