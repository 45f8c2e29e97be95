"""What Ladder's commands share: a ready database, `--json`, and errors in one line."""

import io
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser

from jobs.publishing import publishing
from ladder.backups import restrictions
from ladder.services.ready import ensure_database
from sources.errors import with_command
from sources.models import Source
from sources.text import text

# Who signs what is decided at the command line, unless `--by` says.
COMMAND_LINE = "command line"
# argparse quotes a misplaced argument, and an address may hold a password or a token.
AFTER_SCHEME = re.compile(r"(?<=://)\S*[^\s']")


class LadderCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *(
            "--version",
            "--verbosity",
            "--settings",
            "--pythonpath",
            "--traceback",
            "--no-color",
            "--force-color",
        )
    }
    needs_database = True
    as_json = from_shell = False

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON document")

        def error(message: str) -> NoReturn:
            message = AFTER_SCHEME.sub("…", message)
            if parser.called_from_command_line:
                parser.exit(2, f"Error: {message}. See `ladder {subcommand} --help`.\n")
            raise CommandError(message)

        parser.error = error  # type: ignore[method-assign]
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        self.from_shell = True
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        self.as_json = options["json"]
        self.stderr.style_func = None
        if not self.needs_database:
            return super().execute(*args, **options)
        if self.from_shell:
            ensure_database()
            self.finish_restore()
        with publishing():
            return super().execute(*args, **options)

    def finish_restore(self) -> None:
        """Its last step is left when it was cut short, or had to wait for `ladder migrate`."""
        if restrictions.are_waiting():
            from ladder.backups.carrying import (
                reapply_restrictions,  # It imports most of Ladder, which few commands need.
            )

            for line in reapply_restrictions().lines():
                self.stderr.write(line)

    def say(self, line: str = "") -> None:
        """Words for a person. With `--json` they go to standard error."""
        stream = self.stderr if self.as_json else self.stdout
        stream.write(line)
        stream.flush()

    def report(self, document: dict[str, Any], lines: Iterable[str]) -> None:
        if self.as_json:
            self.stdout.write(msgspec.json.encode(document).decode())
        else:
            self.stdout.write("\n".join(lines))

    def write_file(self, pieces: Iterable[str]) -> None:
        """A file on standard output. Its encoding and line ends must not follow the terminal's."""
        if self.from_shell and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        for piece in pieces:
            self.stdout.write(piece, ending="")

    def fail(self, message: str) -> NoReturn:
        """End with a non-zero status, after the usual output."""
        self.stdout.flush()
        self.stderr.write(f"Error: {message}")
        sys.exit(1)


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Gives a function that advances it. Only a terminal shows one."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would stand in the way of a fork.
    with tqdm(total=total, unit=unit, leave=False) as bar:
        yield bar.update


def add_signer(parser: ArgumentParser) -> None:
    parser.add_argument("--by", default=COMMAND_LINE, type=short_text, metavar="NAME", help="who decides")


def how_to_approve(source: Source, why: str) -> str:
    return with_command(why, f"policy approve {source.argument} --reason TEXT")


def short_text(value: str) -> str:
    if not 0 < len(text(value)) <= 200:
        raise ArgumentTypeError("it must be 1 to 200 characters long")
    return text(value)


def long_text(value: str) -> str:
    if not value.strip():
        raise ArgumentTypeError("it must not be empty")
    return value.encode(errors="replace").decode().strip()


def shown(value: object) -> str:
    """A value on one line, safe for a terminal."""
    return text(msgspec.json.encode(value).decode())


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Columns, with numbers to the right. Control characters from outside never reach the terminal."""
    rows = list(rows)
    cells = [list(header), *([text(str(cell)) for cell in row] for row in rows)]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    numeric = [isinstance(cell, int) for cell in (rows[0] if rows else header)]
    return [
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in cells
    ]
