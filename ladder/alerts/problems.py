"""What an operator must know about alerts. The desk, `ladder status` and staff notifications all say it."""

from datetime import datetime

from ladder.alerts.models import MailServer, Subscription

FAILURES_TO_REPORT = 3


def by_cause(now: datetime) -> dict[str, str]:
    found = {}
    for alert in Subscription.objects.of_operators().paused().order_by("pk"):
        found[f"alert:{alert.pk}:{alert.paused_at}"] = (
            f"The alert {alert} is paused, because its target keeps failing. {alert.error}"
            " An operator must resume or remove it."
        )
    for server in MailServer.objects.filter(failures__gte=FAILURES_TO_REPORT):
        found[f"mail:{now.date()}"] = f"Students' e-mail is waiting, and Ladder keeps trying. {server.error}"
    return found
