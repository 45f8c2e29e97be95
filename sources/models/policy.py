from datetime import datetime

from django.db import models
from django.db.models import Q

from sources.models.source import Source


class DecisionQuerySet(models.QuerySet["PolicyDecision"]):
    def standing(self) -> "DecisionQuerySet":
        """The latest word on each source and kind, whatever it says."""
        return self.filter(~models.Exists(PolicyDecision.objects.filter(supersedes=models.OuterRef("pk"))))

    def granting(self, kind: str, now: datetime) -> "DecisionQuerySet":
        """Decisions that say yes at this moment. Absent, revoked or lapsed means no."""
        return self.standing().filter(kind=kind, allowed=True, expires_at__gt=now)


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
