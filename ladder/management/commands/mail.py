from argparse import ArgumentParser
from typing import Any

from ladder.alerts import mail, students
from ladder.management.base import LadderCommand
from ladder.management.passwords import typed_or_piped
from sources.errors import Refusal
from sources.plurals import counted

USAGE = {"set": "URL --from ADDRESS", "show": "", "test": "ADDRESS", "off": "", "forget": "ADDRESS"}


class Command(LadderCommand):
    help = "Manage students' e-mail: " + "; ".join(f"{verb} {rest}".strip() for verb, rest in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE), help="`forget` deletes every subscription of an address")
        parser.add_argument(
            "words", nargs="*", metavar="ARGUMENT", help=f"a URL is like {mail.EXAMPLE}; - reads it from standard input"
        )
        parser.add_argument("--from", metavar="ADDRESS", help="the address that e-mails come from")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["verb"], options["words"], options["from"]:
            case "set", [url], str(sender):
                mail.set_server(typed_or_piped(url), sender)
                self.report(*students.overview())
            case "show", [], None:
                self.report(*students.overview())
            case "off", [], None:
                mail.switch_off()
                self.report(*students.overview())
            case "test", [address], None:
                mail.send_test(address)
                self.report({"sent": True}, ["The mail server took the test message."])
            case "forget", [address], None:
                count = students.forget(address)
                self.report({"deleted": count}, [f"Deleted {counted(count, 'subscription')}."])
            case verb, _, _:
                raise Refusal(f"Write `{f'ladder mail {verb} {USAGE[verb]}'.strip()}`.")
