import hashlib
from collections.abc import Sequence
from contextlib import suppress

from django.db import models

from scans import compression
from sources.adapters.types import BrokenResponse

CHAIN = """
    WITH RECURSIVE chain AS (
        SELECT * FROM scans_body WHERE sha256 = %s
        UNION ALL
        SELECT base.* FROM scans_body AS base JOIN chain ON base.sha256 = chain.base_id AND base.version < chain.version
    )
    SELECT * FROM chain ORDER BY version
"""


class DamagedBody(BrokenResponse):
    def __init__(self, sha256: str) -> None:
        super().__init__("not_stored", f"The stored response {sha256} is damaged. Only a backup can bring it back.")


class Body(models.Model):
    """Response bytes, stored once however often they are fetched."""

    sha256 = models.CharField(max_length=64, primary_key=True, db_collation="C")
    size = models.PositiveIntegerField()
    compressed = models.BinaryField(help_text="All of the bytes, or their differences from the base.")
    base = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    version = models.PositiveSmallIntegerField(db_default=0, help_text="Changes since its page was last stored whole.")

    class Meta:
        verbose_name_plural = "bodies"
        indexes = [models.Index(fields=["base"], condition=models.Q(base__isnull=False), name="body_with_a_base")]

    @property
    def content(self) -> bytes:
        """The bytes that its hash names, and never any others."""
        with suppress(compression.Corrupt):
            content = content_of([*chain_of(self.base_id), self] if self.base_id else [self])
            if hashlib.sha256(content).hexdigest() == self.sha256:
                return content
        raise DamagedBody(self.sha256)


def chain_of(sha256: str) -> list[Body]:
    """The bodies that are needed to read this one, from the one that is stored whole to itself."""
    return list(Body.objects.raw(CHAIN, [sha256]))


def content_of(chain: Sequence[Body]) -> bytes:
    return compression.rebuild([body.compressed for body in chain])
