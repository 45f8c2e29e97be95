import secrets
import sys
from argparse import ArgumentParser
from typing import Any

from ladder.accounts import ROLES, add_user
from ladder.management.base import LadderCommand, short_text


class Command(LadderCommand):
    help = "Add a staff login. Its password is made up and printed once, unless you give one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", type=short_text, metavar="NAME")
        parser.add_argument("--role", required=True, choices=list(ROLES))
        parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")

    def handle(self, *args: Any, **options: Any) -> None:
        generated = None if options["password_stdin"] else secrets.token_urlsafe(15)
        user = add_user(options["name"], options["role"], generated or sys.stdin.readline().rstrip("\r\n"))
        lines = [
            f"Added {user.username} as {options['role']}.",
            *([f"Password: {generated}"] if generated else []),
        ]
        self.report({"user": user.username, "role": options["role"], "password": generated}, lines)
