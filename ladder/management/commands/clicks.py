from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from typing import Any

from api import clicks
from ladder.management.base import LadderCommand, table
from sources.errors import Refusal


def day(argument: str) -> date:
    try:
        return date.fromisoformat(argument)
    except ValueError:
        raise ArgumentTypeError(f"write {argument!r} as a day, such as 2027-01-31") from None


class Command(LadderCommand):
    help = "Count apply clicks by job, company or day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--by", choices=list(clicks.GROUPINGS), default="job", help="default: job")
        parser.add_argument("--since", type=day, metavar="DAY", help="the first day to count, in UTC")
        parser.add_argument("--until", type=day, metavar="DAY", help="the last day to count")
        parser.add_argument("--csv", action="store_true", help="print CSV")

    def handle(self, *args: Any, **options: Any) -> None:
        if self.as_json and options["csv"]:
            raise Refusal("Give either --json or --csv.")
        by = options["by"]
        counts = clicks.between(options["since"], options["until"])
        if options["csv"]:
            self.write_file(clicks.as_csv(counts, by))
            return
        header = clicks.header(by)
        rows = list(clicks.rows(counts, by))
        document = {"total": clicks.total(counts), "clicks": [dict(zip(header, row, strict=True)) for row in rows]}
        self.report(document, table(header, rows) if rows else ["No clicks have been counted."])
