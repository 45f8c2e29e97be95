import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q

from scans.models import Occurrence
from sources.models import Company, Source


class Family(models.Model):
    """One role of one company, in several places or seasons."""

    id = models.BigIntegerField(primary_key=True, help_text="A digest of the company and the role.")
    company = models.ForeignKey(Company, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    role = models.TextField()

    class Meta:
        verbose_name_plural = "families"

    def __str__(self) -> str:
        return self.role


class Signature(models.Model):
    """An occurrence's match keys: digests of what the matching rules compare.

    It is derived from the occurrence, so its foreign keys have no database constraint.
    """

    occurrence = models.OneToOneField(
        Occurrence, models.CASCADE, primary_key=True, related_name="signature", db_constraint=False
    )
    company = models.ForeignKey(Company, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    family = models.ForeignKey(Family, models.PROTECT, related_name="signatures", db_constraint=False)
    title = models.BigIntegerField()
    words = ArrayField(models.TextField(), help_text="Of its title, to tell related titles from unrelated ones.")
    places = ArrayField(models.BigIntegerField())
    requisition = models.BigIntegerField(null=True)
    text = models.BigIntegerField(null=True)
    address = models.BigIntegerField(null=True)
    names = ArrayField(
        models.TextField(), null=True, help_text="Of a job from staff or a list: the board and ids in its address."
    )

    class Meta:
        indexes = [
            models.Index(fields=["company", "title"], name="signature_block"),
            models.Index(fields=["address"], name="signature_address"),
        ]


class DecisionQuerySet(models.QuerySet["IdentityDecision"]):
    def not_superseded(self) -> "DecisionQuerySet":
        return self.filter(superseded_by=None)

    def about(self, occurrence_ids: object) -> "DecisionQuerySet":
        return self.filter(Q(left__any=occurrence_ids) | Q(right__any=occurrence_ids))


class IdentityDecision(models.Model):
    """Whether two occurrences are one job. The database refuses to change or delete one; a later one supersedes it."""

    class Verdict(models.TextChoices):
        SAME = "same"
        DISTINCT = "distinct"
        UNDECIDED = "undecided"

    left = models.ForeignKey(Occurrence, models.PROTECT, related_name="+")
    right = models.ForeignKey(Occurrence, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict)
    rule = models.CharField(max_length=40, blank=True, help_text="Empty when a person decided.")
    evidence = models.TextField()
    act = models.UUIDField(db_index=True, help_text="Shared by the decisions that were made, and are undone, together.")
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="superseded_by")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(left__lt=F("right")), name="identity_pair_is_ordered"),
            models.UniqueConstraint(
                fields=["left", "right"], condition=Q(supersedes=None), name="identity_has_one_first_decision"
            ),
        ]

    def __str__(self) -> str:
        return f"Decision {self.pk}: {self.verdict}"

    @property
    def pair(self) -> tuple[int, int]:
        return self.left_id, self.right_id


class BeforeMove(msgspec.Struct, frozen=True):
    """What undoing a move restores. It is stored as JSON, so renaming a field needs a migration."""

    held: list[int]  # The old board's occurrences whose absence was held.
    status: str  # The old board's.
    new_status: str  # The new board's. It is "retired" if the move added that board.
    redirected: list[int]  # Earlier moves that were waiting for the old board, and now wait for the new one.


class Move(models.Model):
    """An employer's change of board. The old postings stay open until the new board shows what became of them."""

    old = models.ForeignKey(Source, models.PROTECT, related_name="moves_out")
    new = models.ForeignKey(Source, models.PROTECT, related_name="moves_in")
    act = models.UUIDField()
    by = models.CharField(max_length=200)
    at = models.DateTimeField()
    before = models.JSONField(help_text="What undoing it restores.")
    completed_at = models.DateTimeField(null=True, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.old} to {self.new}"

    def read_before(self) -> BeforeMove:
        return msgspec.convert(self.before, BeforeMove)
