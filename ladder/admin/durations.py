"""How long ago something happened, for pages and their templates."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

register = template.Library()


@register.filter
def time_since(moment: datetime | None) -> str:
    """Django's `timesince` would say "0 minutes"."""
    if not moment:  # A template passes "" for a value that it lacks.
        return ""
    now = timezone.now()
    return "under a minute" if now - moment < timedelta(minutes=1) else timesince(moment, now, depth=1)
