"""Taking passwords and other secrets at the command line."""

import sys
from argparse import ArgumentParser
from typing import Any, NamedTuple

from ladder.accounts import new_password


class Password(NamedTuple):
    value: str
    shown: str | None  # Only one that was made up is printed.

    def lines(self) -> list[str]:
        return [f"Password: {self.shown}"] if self.shown else []


def add_password_option(parser: ArgumentParser) -> None:
    parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")


def choose_password(options: dict[str, Any]) -> Password:
    if options["password_stdin"]:
        return Password(sys.stdin.readline().rstrip("\r\n"), shown=None)
    made_up = new_password()
    return Password(made_up, shown=made_up)


def typed_or_piped(argument: str) -> str:
    """An address that holds a secret. With `-` it stays out of the shell's history and the list of processes."""
    return sys.stdin.readline().strip() if argument == "-" else argument
