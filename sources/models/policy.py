from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from sources.adapters.listed import LIST
from sources.models.lists import ListedJob
from sources.models.source import Source

WARN_BEFORE = timedelta(days=30)


class DecisionQuerySet(models.QuerySet["PolicyDecision"]):
    def not_superseded(self) -> "DecisionQuerySet":
        """The latest word on each source and kind, whatever it says."""
        return self.filter(~models.Exists(PolicyDecision.objects.filter(supersedes=models.OuterRef("pk"))))

    def lapsing(self, now: datetime) -> "DecisionQuerySet":
        """Permissions of enabled sources that will run out soon. A list source without jobs needs none."""
        soon = self.not_superseded().filter(allowed=True, expires_at__gt=now, expires_at__lte=now + WARN_BEFORE)
        has_jobs = models.Exists(ListedJob.objects.current(now).filter(source=models.OuterRef("source")))
        return soon.filter(~Q(source__vendor=LIST) | has_jobs, source__status__in=Source.ENABLED)


class PolicyDecision(models.Model):
    """A signed, dated permission or its withdrawal. The database refuses to change or delete one."""

    class Kind(models.TextChoices):
        ACQUISITION = "acquisition"
        REDISTRIBUTION = "redistribution"
        ROBOTS_EXEMPTION = "robots_exemption"

    source = models.ForeignKey(Source, models.PROTECT, related_name="decisions")
    kind = models.CharField(max_length=20, choices=Kind)
    allowed = models.BooleanField()
    descriptions = models.BooleanField(default=False, help_text="Redistribution covers descriptions.")
    apply = models.BooleanField(default=False, help_text="Redistribution covers the apply hand-off.")
    reason = models.TextField()
    decided_by = models.CharField(max_length=200)
    decided_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True, blank=True)
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="superseded_by")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        constraints = [
            # With `supersedes` unique, this keeps each source and kind to one chain.
            models.UniqueConstraint(
                fields=["source", "kind"], condition=Q(supersedes=None), name="policy_has_one_first_decision"
            ),
            models.CheckConstraint(
                condition=Q(allowed=False) | Q(expires_at__isnull=False), name="policy_permission_expires"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {'allowed' if self.allowed else 'revoked'}"

    @property
    def permissions(self) -> dict[str, datetime | None]:
        """The source's columns that this decision sets while it stands."""
        until = self.expires_at if self.allowed else None
        if self.kind != self.Kind.REDISTRIBUTION:
            return {"fetch_until" if self.kind == self.Kind.ACQUISITION else "ignore_robots_until": until}
        return {
            "publish_until": until,
            "describe_until": until if self.descriptions else None,
            "apply_until": until if self.apply else None,
        }
