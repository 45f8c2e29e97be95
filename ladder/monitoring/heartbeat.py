from datetime import datetime

from django.utils import timezone

from ladder.models import Heartbeat
from sources.db import bulk


def beat(name: str) -> None:
    bulk.insert(Heartbeat, [{"name": name, "at": timezone.now()}], on_conflict="replace")


def last_beats() -> dict[str, datetime]:
    return dict(Heartbeat.objects.values_list("name", "at"))


def sign_off(name: str) -> None:
    """A duty that was stopped on purpose is not stalled."""
    Heartbeat.objects.filter(name=name).delete()
