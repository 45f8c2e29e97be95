from django.db import models

from scans import compression
from scans.models.body import Body
from scans.models.scan import Scan
from sources.adapters import charsets
from sources.adapters.types import Request
from sources.models import Source


class Snapshot(models.Model):
    """One request and how it was answered. The database refuses to change it."""

    class Purpose(models.TextChoices):
        LIST = "list"
        DETAIL = "detail"
        CHECK = "check"
        ROBOTS = "robots"

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="snapshots")
    purpose = models.CharField(max_length=10, choices=Purpose)
    url = models.TextField()
    request_body = models.TextField(blank=True)
    fetched_at = models.DateTimeField()
    elapsed_ms = models.PositiveIntegerField()
    status = models.PositiveSmallIntegerField(help_text="0 when no whole answer came.")
    error = models.TextField(blank=True)
    body = models.ForeignKey(
        Body, models.PROTECT, null=True, blank=True, help_text="After a 304, the body that it stands for."
    )
    charset = models.CharField(
        max_length=20, blank=True, db_default="", help_text="From the header, if the body cannot be read without it."
    )

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"

    @property
    def request(self) -> Request:
        return Request(self.url, self.request_body)

    @property
    def content(self) -> bytes:
        """The body as an adapter takes it."""
        return charsets.readable(self.body.content, self.charset) if self.body else b""


class AppliedPage(models.Model):
    """A list page as a source's last applied scan read it: its validators, and its rows without their text."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="applied_pages", db_index=False)
    request_digest = models.BigIntegerField()
    body = models.ForeignKey(Body, models.PROTECT)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    adapter_version = models.PositiveSmallIntegerField()
    outline = models.BinaryField()
    outline_changes = models.BinaryField(
        null=True, help_text="The present outline's differences from the stored one, which is costly to write again."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "request_digest"], name="applied_page_is_one")]

    @property
    def present_outline(self) -> bytes:
        stored = bytes(self.outline)
        return compression.decompress(self.outline_changes, stored) if self.outline_changes else stored
