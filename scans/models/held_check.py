from django.db import models

from scans.models.occurrence import Occurrence


class HeldCheck(models.Model):
    """What the vendor has said of a held posting when asked for it directly. It goes when the doubt ends."""

    class Answer(models.TextChoices):
        GONE = "gone", "gone"
        UNLISTED = "unlisted", "unlisted"
        STILL_THERE = "still_there", "still there"
        STALE = "stale", "page is up"  # On a site that no longer links it.
        UNCONFIRMED = "unconfirmed", "not believed"  # Gone, but the vendor showed no live posting beside it.
        NONE = "none", "no answer"

    occurrence = models.OneToOneField(Occurrence, models.CASCADE, primary_key=True, related_name="held_check")
    answer = models.CharField(max_length=12, choices=Answer, help_text="The latest.")
    at = models.DateTimeField()
    gone_count = models.PositiveIntegerField(default=0, help_text="Times called gone or unlisted since it was seen.")
    gone_since = models.DateTimeField(null=True, blank=True, help_text="The first of those times.")
