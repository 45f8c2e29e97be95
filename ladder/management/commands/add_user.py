from argparse import ArgumentParser
from typing import Any

from ladder.accounts import ROLES, add_user
from ladder.management.base import LadderCommand, short_text
from ladder.management.passwords import add_password_option, choose_password


class Command(LadderCommand):
    help = "Add a staff login. Its password is made up and printed once, unless you give one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", type=short_text, metavar="NAME")
        parser.add_argument("--role", required=True, choices=list(ROLES))
        add_password_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        password = choose_password(options)
        user = add_user(options["name"], options["role"], password.value)
        lines = [f"Added {user.username} as {options['role']}.", *password.lines()]
        self.report({"user": user.username, "role": options["role"], "password": password.shown}, lines)
