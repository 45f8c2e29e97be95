from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from api.addresses import configured_origin
from ladder.alerts import operators, targets
from ladder.alerts.models import Delivery, Subscription
from ladder.management.base import LadderCommand, table
from ladder.management.passwords import typed_or_piped
from sources.errors import Refusal
from sources.plurals import counted

USAGE = {
    "add": "NAME --search QUERY --to URL",
    "list": "",
    "remove": "NAME",
    "preview": "NAME|--search QUERY",
    "test": "NAME",
    "resume": "NAME",
    "log": "[NAME]",
}
DELIVERIES_SHOWN = 50


class Command(LadderCommand):
    help = "Announce a search's new jobs: " + "; ".join(f"{verb} {rest}".strip() for verb, rest in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE))
        parser.add_argument("words", nargs="*", metavar="NAME")
        parser.add_argument(
            "--search", metavar="QUERY", help="the API's filters, such as 'level=internship&country=CA'"
        )
        parser.add_argument(
            "--to", metavar="URL", help="an Apprise address or a webhook; - reads it from standard input"
        )
        parser.add_argument(
            "--employer-links", action="store_true", help="link straight to employers, where the hand-off is permitted"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        match options["verb"], options["words"], options["search"], options["to"]:
            case "add", [name], str(search), str(url):
                url = typed_or_piped(url)
                self.show_added(
                    operators.add(name, search, url, configured_origin(), employer_links=options["employer_links"])
                )
            case "list", [], None, None:
                self.show_all()
            case "preview", [name], None, None:
                self.show_preview(operators.find(name))
            case "preview", [], str(search), None:
                self.show_preview(operators.for_preview("", search, configured_origin()))
            case "remove" | "test" | "resume" as verb, [name], None, None:
                change = {"remove": operators.remove, "test": operators.send_test, "resume": operators.resume}[verb]
                words = change(alert := operators.find(name))
                self.report({"name": alert.name, "message": words}, [words])
            case "log", [] | [_] as names, None, None:
                self.show_log(operators.find(names[0]) if names else None)
            case verb, _, _, _:
                raise Refusal(f"Write `{f'ladder alert {verb} {USAGE[verb]}'.strip()}`.")

    def show_added(self, alert: Subscription) -> None:
        shown = operators.described(alert)
        lines = [f"Added the alert {alert}. Jobs that are published from now on are announced to {shown['to']}."]
        if alert.secret:
            lines.append(f"Its messages are signed with this secret, which is not shown again: {alert.secret}")
        if not settings.LADDER_PUBLIC_URL and not alert.employer_links:
            lines.append(f"LADDER_PUBLIC_URL is not set, so their links lead to {alert.origin}.")
        self.report(shown | {"secret": alert.secret or None}, lines)

    def show_all(self) -> None:
        alerts = [operators.described(alert) for alert in Subscription.objects.of_operators().order_by("name")]
        columns = ["name", "search", "to", "state", "waiting", "note"]
        rows = ([one[column] if one[column] is not None else "" for column in columns] for one in alerts)
        none = [f"There are no alerts. Add one with `ladder alert add {USAGE['add']}`."]
        self.report({"alerts": alerts}, table(columns, rows) if alerts else none)

    def show_preview(self, alert: Subscription) -> None:
        matches = operators.count_matches(alert)
        message = operators.sample(alert).text
        words = f"{counted(matches, 'open job matches', 'open jobs match')} now. A message of the newest would read:"
        self.report({"matches": matches, "message": message}, [words, "", message])

    def show_log(self, alert: Subscription | None) -> None:
        found = alert.deliveries.all() if alert else Delivery.objects.all()
        latest = list(found.select_related("subscription").order_by("-pk")[:DELIVERIES_SHOWN])
        deliveries = [
            {
                "at": one.at,
                "alert": str(one.subscription),
                "to": targets.masked(one.subscription),
                "purpose": one.purpose,
                "jobs": one.jobs,
                "delivered": not one.error,
                "error": one.error or None,
            }
            for one in latest
        ]
        rows = (
            [
                f"{one.at:%Y-%m-%d %H:%M:%S}",
                one.subscription,
                targets.masked(one.subscription),
                one.contents,
                one.outcome,
            ]
            for one in latest
        )
        lines = (
            table(["at (UTC)", "alert", "to", "contents", "outcome"], rows) if latest else ["Nothing has been sent."]
        )
        self.report({"deliveries": deliveries}, lines)
