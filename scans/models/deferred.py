from django.db import models

from scans.models.occurrence import Occurrence
from scans.models.snapshot import Snapshot
from sources.models import Source


class Deferred(models.Model):
    """A posting whose level is outside the scope. It has no revision or job yet, only its place in the stored bytes.

    Its references go unchecked, because each check costs as much as the row. `verify` checks them.
    """

    occurrence = models.OneToOneField(
        Occurrence, models.PROTECT, primary_key=True, related_name="deferred", db_constraint=False
    )
    source = models.ForeignKey(Source, models.PROTECT, related_name="deferred", db_index=False, db_constraint=False)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    level = models.CharField(max_length=12)
    title = models.BigIntegerField(help_text="The key of its title, as its signature would have it.")
    address = models.BigIntegerField(null=True, db_index=True, help_text="The key of its address, likewise.")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["source", "title"], name="deferred_block"),
            models.Index(fields=["level"], name="deferred_level"),
        ]

    def __str__(self) -> str:
        return f"Occurrence {self.occurrence_id}"
