from datetime import datetime

from django.utils import timezone

from ladder.models import Heartbeat


def beat(name: str) -> None:
    Heartbeat.objects.update_or_create(name=name, defaults={"at": timezone.now()})


def last_beats() -> dict[str, datetime]:
    return dict(Heartbeat.objects.values_list("name", "at"))


def sign_off(name: str) -> None:
    """A duty that was stopped on purpose is not stalled."""
    Heartbeat.objects.filter(name=name).delete()
