"""One round of alerts, as `ladder scan` and the scheduler run it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ladder.alerts.models import Subscription
from sources.plurals import counted

if TYPE_CHECKING:
    from ladder.alerts.sending import Sender

FAILURES_SHOWN = 10


@dataclass
class Tally:
    delivered: int = 0
    failures: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        if not self.delivered and not self.failures:
            return []
        totals = f"Alerts: {counted(self.delivered, 'message')} delivered, {len(self.failures)} not."
        return [totals, *self.failures[:FAILURES_SHOWN]]


class Rounds:
    """The search and the services are slow to import, so an installation with no subscription never does."""

    def __init__(self, *, patient: bool) -> None:
        self.patient = patient

    @cached_property
    def sender(self) -> "Sender":
        from ladder.alerts.sending import Sender

        return Sender(patient=self.patient)

    def run(self, seconds: float | None = None) -> Tally:
        """Match the news, and send what is due."""
        if not Subscription.objects.exists():
            return Tally()
        from ladder.alerts.announcing import collect

        collect()
        return self.sender.work(seconds)
