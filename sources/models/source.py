import shlex
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from sources.adapters import ADAPTERS
from sources.adapters.base import Adapter
from sources.adapters.types import Board
from sources.facts.summary import RULES_VERSION
from sources.models.company import Company

SILENT_AFTER_INTERVALS = 3


class SourceQuerySet(models.QuerySet["Source"]):
    def enabled(self) -> "SourceQuerySet":
        return self.filter(status__in=Source.ENABLED)

    def due(self, now: datetime) -> "SourceQuerySet":
        """Enabled, at or past its time, and not being walked."""
        return self.enabled().filter(Q(lease_until=None) | Q(lease_until__lte=now), next_scan_at__lte=now)

    def allowed_to(self, permission: str, now: datetime) -> "SourceQuerySet":
        """Absent, revoked or lapsed means no."""
        return self.filter(**{f"{permission}_until__gt": now})

    def silent(self, now: datetime) -> "SourceQuerySet":
        patience = F("interval") * SILENT_AFTER_INTERVALS
        silent_from = models.ExpressionWrapper(
            Coalesce("last_success_at", "created_at") + patience, output_field=models.DateTimeField()
        )
        return self.enabled().alias(silent_from=silent_from).filter(silent_from__lt=now)


class Source(models.Model):
    """One board of one employer, and how its scans have gone."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        ERROR = "error"
        PAUSED = "paused"
        RETIRED = "retired"

    PERMISSIONS = ("fetch", "ignore_robots", "publish", "describe", "apply")
    ENABLED = (Status.ACTIVE, Status.ERROR)

    company = models.ForeignKey(Company, models.PROTECT, related_name="sources")
    vendor = models.CharField(max_length=30)
    token = models.CharField(max_length=320)
    key = models.CharField(max_length=640, help_text="Equal for every spelling of the token.")
    host = models.CharField(max_length=255, blank=True)
    discovered_from = ArrayField(models.TextField(), default=list, blank=True, help_text="Keys of pages that led here.")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    created_at = models.DateTimeField()

    # What the standing policy decisions come to, kept by `policy.record`: each request and each page view asks.
    fetch_until = models.DateTimeField(null=True, blank=True)
    ignore_robots_until = models.DateTimeField(null=True, blank=True)
    publish_until = models.DateTimeField(null=True, blank=True)
    describe_until = models.DateTimeField(null=True, blank=True)
    apply_until = models.DateTimeField(null=True, blank=True)

    generation = models.PositiveIntegerField(default=0, help_text="Only the newest walk may commit.")
    lease_until = models.DateTimeField(null=True, blank=True)
    next_scan_at = models.DateTimeField()
    interval = models.DurationField(default=timedelta(hours=1))
    cost = models.PositiveIntegerField(default=0, help_text="List requests in the last whole walk.")

    sighted_at = models.DateTimeField(
        null=True, blank=True, help_text="The last sighting of every posting that has no time of its own."
    )
    read_with = models.CharField(max_length=30, blank=True, help_text="Adapter and rule versions last applied.")
    verified = models.BooleanField(default=False, help_text="The board is known to exist.")
    employer = models.TextField(blank=True, help_text="The name that the board last gave, if it gives one.")
    healthy = models.BooleanField(default=False, help_text="Its last scan committed, and lost little.")
    turned_bad_at = models.DateTimeField(null=True, blank=True, help_text="When it last stopped being healthy.")
    awaited = models.BooleanField(default=False, help_text="A move from another board waits for its scan.")
    kept_unreachable = models.BooleanField(default=False, help_text="A reviewer knows, and is not asked again.")
    last_success_at = models.DateTimeField(null=True, blank=True)
    consecutive_failures = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(
        null=True, blank=True, help_text="Start of the current run of scans that did not commit."
    )
    resumed_at = models.DateTimeField(
        null=True, blank=True, help_text="When scans began again after a long gap, until one reads the whole board."
    )
    last_error = models.TextField(blank=True)
    last_error_at = models.DateTimeField(null=True, blank=True)

    objects = SourceQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["vendor", "key"], name="source_is_one_board")]

    def __str__(self) -> str:
        return self.name

    def may(self, permission: str, now: datetime) -> bool:
        until: datetime | None = getattr(self, f"{permission}_until")
        return until is not None and until > now

    @property
    def name(self) -> str:
        return self.board.name

    @property
    def argument(self) -> str:
        """The name as it is typed in a shell."""
        return shlex.quote(self.name)

    @property
    def board(self) -> Board:
        return Board(self.vendor, self.token, self.host)

    @property
    def adapter(self) -> Adapter:
        return ADAPTERS[self.vendor]

    @property
    def versions(self) -> str:
        """What a scan would read it with today."""
        return f"adapter {self.adapter.version}, rules {RULES_VERSION}"

    @property
    def is_enabled(self) -> bool:
        return self.status in self.ENABLED
