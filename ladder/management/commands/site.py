import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ladder.management.base import LadderCommand
from ladder.management.files import first_bytes
from sources.errors import Refusal

NAMES = ("name", "tagline", "about", "contact", "logo", "colour", "embed_origins", "scope")


class Command(LadderCommand):
    help = "Set the site's name, looks and scope: set NAME VALUE; show. An empty VALUE restores the default."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["set", "show"])
        parser.add_argument("name", nargs="?", choices=NAMES, metavar="NAME", help=", ".join(NAMES))
        parser.add_argument("value", nargs="?", metavar="VALUE", help="for logo, an image file or its https address")
        parser.add_argument("--dry-run", action="store_true", help="say what it would do, and change nothing")
        parser.add_argument("--yes", action="store_true", help="at a terminal, narrow the scope without being asked")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["verb"], options["name"], options["value"]:
            case "show", None, None:
                values = stored_values()
                self.report(values, (f"{name}: {in_words(name, values[name])}" for name in NAMES))
            case "set", "scope", str(value):
                self.set_scope(value, dry_run=options["dry_run"], is_confirmed=options["yes"])
            case "set", str(name), str(value):
                self.set_value(name, value, dry_run=options["dry_run"])
            case _:
                raise Refusal("Write `ladder site set NAME VALUE`, or `ladder site show`.")

    def set_value(self, name: str, typed: str, *, dry_run: bool) -> None:
        from api import site_values
        from api.site_settings import change_site

        if name == "logo" and typed.strip() and "://" not in typed:
            columns = site_values.read_logo_file(first_bytes(Path(typed), site_values.LARGEST_LOGO + 1))
        else:
            columns = site_values.READERS[name](typed)
        if not dry_run:
            change_site(columns)
        value = in_words(name, columns[name])
        line = f"Nothing was changed. {name} would be: {value}" if dry_run else f"{name} is now: {value}"
        self.report({name: columns[name], "dry_run": dry_run}, [line])

    def set_scope(self, typed: str, *, dry_run: bool, is_confirmed: bool) -> None:
        from api.scope import read_scope
        from jobs.rescoping import forecast
        from ladder.actions import on_scope

        scope = read_scope(typed)
        effect = forecast(scope)
        self.say(on_scope.forecast_in_words(effect))
        document = {"scope": scope.query, "dry_run": dry_run, "preview": asdict(effect)}
        if dry_run:
            self.report(document, ["Nothing was changed."])
            return
        if effect.leaving and not is_confirmed and self.from_shell and sys.stdin.isatty():
            self.say("Narrow the scope? [y/N]")
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise Refusal("Nothing was changed.")
        outcome = on_scope.change_scope(scope)
        lines = [f"scope is now: {in_words('scope', scope.query)}", on_scope.outcome_in_words(outcome)]
        self.report(document | asdict(outcome), lines)


def stored_values() -> dict[str, Any]:
    from api.site_settings import site_settings
    from jobs.scope import stored_scope

    site = site_settings()
    return {name: stored_scope().query if name == "scope" else getattr(site, name) for name in NAMES}


def in_words(name: str, value: str | list[str]) -> str:
    if not value:
        return "(everything)" if name == "scope" else "(none)"
    return ", ".join(value) if isinstance(value, list) else value.replace("\n", "\n  ")
