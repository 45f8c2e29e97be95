import shlex
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from sources.adapters import ADAPTERS, SOURCE_ADAPTERS
from sources.adapters.base import Adapter
from sources.adapters.listed import LIST
from sources.adapters.types import Board
from sources.facts.summary import RULES_VERSION
from sources.models.company import Company

USUAL_INTERVAL = timedelta(hours=1)
SILENT_AFTER_INTERVALS = 3
ALWAYS_SHORT_AFTER_SCANS = 3


class Prompt(models.TextChoices):
    """Why a scan is made. A source holds that of its next scan."""

    ASKED = "asked", "Someone asked for it"
    DUE = "due", "Its time had come"
    EARLY_CAREER = "early_career", "A look showed a new early-career posting"
    NEW = "new", "A look showed a new posting"
    CHANGED = "changed", "A look showed a change"


class SourceQuerySet(models.QuerySet["Source"]):
    def enabled(self) -> "SourceQuerySet":
        """Those that are scanned. A list source has no board, so it is never due or silent."""
        return self.filter(status__in=Source.ENABLED).exclude(vendor=Source.Special.LIST)

    def due(self, now: datetime) -> "SourceQuerySet":
        """Enabled, at or past its time, and not being walked."""
        return self.enabled().filter(Q(lease_until=None) | Q(lease_until__lte=now), next_scan_at__lte=now)

    def due_for_look(self, now: datetime) -> "SourceQuerySet":
        """A source that is due for a scan, or in one, needs no look. One in any trouble keeps to its scans."""
        untroubled = self.enabled().filter(healthy=True, failing_since=None)
        return untroubled.filter(lease_until=None, next_look_at__lte=now, next_scan_at__gt=now)

    def allowed_to(self, permission: str, now: datetime) -> "SourceQuerySet":
        """Absent, revoked or lapsed means no."""
        return self.filter(**{f"{permission}_until__gt": now})

    def failing(self) -> "SourceQuerySet":
        """Those for which `Source.is_failing` is true."""
        return self.filter(failing_since__isnull=False)

    def failing_without_errors(self) -> "SourceQuerySet":
        """Their scans are refused or quarantined, which a decision can end. Their boards are not known to be down."""
        return self.failing().filter(consecutive_failures=0)

    def always_short(self) -> "SourceQuerySet":
        """The enabled ones for which `Source.is_always_short` is true."""
        indexes = [vendor for vendor, adapter in ADAPTERS.items() if adapter.list_may_lag]
        return self.enabled().filter(unproven_scans__gte=ALWAYS_SHORT_AFTER_SCANS).exclude(vendor__in=indexes)

    def silent(self, now: datetime) -> "SourceQuerySet":
        patience = Greatest("interval", Value(USUAL_INTERVAL)) * SILENT_AFTER_INTERVALS
        silent_from = models.ExpressionWrapper(
            Coalesce("last_success_at", "created_at") + patience, output_field=models.DateTimeField()
        )
        return self.enabled().alias(silent_from=silent_from).filter(silent_from__lt=now)


class Source(models.Model):
    """One board of one employer, and how its scans have gone.

    Its states overlap, so each has a name. Ask these, not the columns behind them:

    - `is_enabled`: it is scanned, because it is neither paused nor retired.
    - `has_sightings`: some scan's postings have been applied.
    - `is_failing`: its latest scan proved nothing: it failed, or was refused, held, quarantined or unverified.
    - `is_unreadable`: its latest scan could not read the board.
    - `is_always_short`: its scans keep lacking rows, or the proof that they lack none.
    - `may_have_task`: it may have a hold, a quarantine or a review task.
    - `healthy`: its latest scan committed and lost little. Only a healthy board can turn bad and join an incident.
    - the status `error`: a hold or a quarantine waits for a reviewer. The board itself may answer well.
    """

    class Status(models.TextChoices):
        ACTIVE = "active"
        ERROR = "error"
        PAUSED = "paused"
        RETIRED = "retired"

    class Special(models.TextChoices):
        """The vendors that are none. A compiled query can hold a choice, and not a plain string."""

        LIST = LIST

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

    # What the current policy decisions come to, kept by `policy.record`: each request and each page view asks.
    fetch_until = models.DateTimeField(null=True, blank=True)
    ignore_robots_until = models.DateTimeField(null=True, blank=True)
    publish_until = models.DateTimeField(null=True, blank=True)
    describe_until = models.DateTimeField(null=True, blank=True)
    apply_until = models.DateTimeField(null=True, blank=True)

    generation = models.PositiveIntegerField(default=0, help_text="Only the newest walk may commit.")
    lease_until = models.DateTimeField(null=True, blank=True)
    next_scan_at = models.DateTimeField()
    scan_requested_at = models.DateTimeField(
        null=True, blank=True, help_text="When a person asked for a scan, which goes first. Empty once it starts."
    )
    interval = models.DurationField(default=USUAL_INTERVAL)
    cost = models.PositiveIntegerField(default=0, help_text="List requests in the last whole walk.")
    fixed_interval = models.DurationField(null=True, blank=True, help_text="An operator's. It then gets no looks.")
    prompt = models.CharField(max_length=12, choices=Prompt, db_default=Prompt.DUE, default=Prompt.DUE)
    prompt_evidence = models.TextField(blank=True, db_default="", default="", help_text="What a look showed.")
    checked_at = models.DateTimeField(null=True, blank=True, help_text="When a scan last made direct checks.")

    look_every = models.DurationField(null=True, blank=True, help_text="Empty if it gets no looks between scans.")
    next_look_at = models.DateTimeField(null=True, blank=True)
    last_look_at = models.DateTimeField(null=True, blank=True)
    look_error = models.TextField(blank=True, db_default="", default="", help_text="Why its last look failed.")
    looks = models.PositiveIntegerField(db_default=0, default=0, help_text="Since its last scan.")
    scans_repaid_at = models.DateTimeField(
        null=True, blank=True, help_text="When the scans that looks brought forward no longer count against it."
    )

    sighted_at = models.DateTimeField(
        null=True, blank=True, help_text="The last sighting of every posting that has no time of its own."
    )
    read_with = models.CharField(max_length=30, blank=True, help_text="Adapter and rule versions last applied.")
    renewed_with = models.CharField(
        max_length=30, blank=True, help_text="The versions that all its jobs and their search documents follow."
    )
    verified = models.BooleanField(default=False, help_text="The board is known to exist.")
    employer = models.TextField(blank=True, help_text="The name that the board last gave, if it gives one.")
    healthy = models.BooleanField(default=False, help_text="Its last scan committed, and lost little.")
    turned_bad_at = models.DateTimeField(null=True, blank=True, help_text="When it last stopped being healthy.")
    awaited_by_move = models.BooleanField(default=False, help_text="A move from another board waits for its scan.")
    kept_unreachable = models.BooleanField(default=False, help_text="A reviewer knows, and is not asked again.")
    last_success_at = models.DateTimeField(null=True, blank=True)
    consecutive_failures = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(
        null=True, blank=True, help_text="Start of the current run of scans that did not commit."
    )
    gap_ended_at = models.DateTimeField(
        null=True, blank=True, help_text="When scans last began again after a long gap."
    )
    tried_before_gap_at = models.DateTimeField(null=True, blank=True, help_text="The last scan before that gap.")
    unproven_scans = models.PositiveIntegerField(default=0, help_text="Successes in a row that proved no absence.")
    last_doubt = models.TextField(blank=True, help_text="Why the last success was unproven.")
    odd_row_candidates = models.JSONField(
        default=dict, blank=True, help_text="For each row that has no id of its own, the occurrences that it could be."
    )
    index_size = models.PositiveIntegerField(default=0, help_text="How many postings its site's index last named.")
    most_sitemaps = models.PositiveIntegerField(default=0, help_text="The most that its site has had at once.")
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
    def restriction(self) -> str:
        """One word for what its policy decisions lack: unapproved, revoked, lapsed or narrowed. Empty if nothing."""
        now = timezone.now()
        if self.fetch_until is None:
            is_decided = any(decision.kind == decision.Kind.ACQUISITION for decision in self.decisions.all())
            return "revoked" if is_decided else "unapproved"
        if any(until and until <= now for until in (self.fetch_until, self.publish_until)):
            return "lapsed"
        return "" if self.may("describe", now) and self.may("apply", now) else "narrowed"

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
        return SOURCE_ADAPTERS[self.vendor]

    @property
    def is_list(self) -> bool:
        """It holds the jobs that staff or a list gave for one company."""
        return self.vendor == LIST

    @property
    def versions(self) -> str:
        """What a scan would read it with today."""
        return f"adapter {self.adapter.version}, rules {RULES_VERSION}"

    @property
    def is_enabled(self) -> bool:
        return self.status in self.ENABLED

    @property
    def has_sightings(self) -> bool:
        return self.sighted_at is not None

    @property
    def is_failing(self) -> bool:
        return self.failing_since is not None

    @property
    def is_unreadable(self) -> bool:
        return self.consecutive_failures > 0

    @property
    def is_always_short(self) -> bool:
        """An index of pages never has a proof, so that says nothing about the site."""
        return self.unproven_scans >= ALWAYS_SHORT_AFTER_SCANS and not self.adapter.list_may_lag

    @property
    def may_have_task(self) -> bool:
        """Only a failing source can, so a healthy one's scan need not look for a hold, a quarantine or a task."""
        return self.is_failing

    def start_failing(self, now: datetime) -> None:
        """Whoever gives it a hold or a quarantine calls this too, which keeps `may_have_task` true."""
        self.failing_since = self.failing_since or now

    def stop_failing(self) -> None:
        self.failing_since = None
