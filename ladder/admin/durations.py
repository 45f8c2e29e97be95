"""How long something took, or how long ago it happened, for pages and their templates."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from sources.plurals import counted

register = template.Library()


@register.filter
def time_since(moment: datetime | None) -> str:
    """Django's `timesince` would say "0 minutes"."""
    if not moment:  # A template passes "" for a value that it lacks.
        return ""
    now = timezone.now()
    return "under a minute" if now - moment < timedelta(minutes=1) else timesince(moment, now, depth=1)


@register.filter
def in_minutes(span: timedelta) -> str:
    """In hours, once minutes are too many to read."""
    minutes = round(span / timedelta(minutes=1))
    if minutes > 120:
        return f"{minutes / 60:.1f} hours"
    return counted(max(1, minutes), "minute")
