"""Reading configuration: the process's variables, then LADDER_HOME/ladder.env."""

import math
import os
import sys
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values
from platformdirs import user_data_path

DEFAULT_MAX_AGE = timedelta(days=30)
LONGEST_MAX_AGE = timedelta(days=36500)


def data_folder() -> Path:
    named = os.environ.get("LADDER_HOME")
    return Path(named).expanduser().resolve() if named else user_data_path("ladder")


def isolate(home: Path) -> None:
    """Forget every inherited setting, so that this process and its children touch only `home`."""
    for name in list(os.environ):
        if name.startswith(("LADDER_", "PG")) or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ["LADDER_HOME"] = str(home)


class Environment:
    def __init__(self, home: Path) -> None:
        path = home / "ladder.env"
        try:
            self.values = {**dotenv_values(path, encoding="utf-8-sig", interpolate=False), **os.environ}
        except (OSError, UnicodeDecodeError) as error:
            raise ImproperlyConfigured(f"Cannot read {path} as UTF-8 text: {error}") from None

    def text(self, name: str, default: str = "") -> str:
        return (self.values.get(name) or "").strip() or default

    def flag(self, name: str) -> bool:
        if self.text(name) not in ("", "0", "1"):
            raise ImproperlyConfigured(f"{name} must be 1 or 0, not {self.text(name)!r}.")
        return self.text(name) == "1"

    def optional_number(self, name: str, *, least: float = 0, most: float = 1e9) -> float | None:
        if not self.text(name):
            return None
        number = to_number(self.text(name))
        if not least <= number <= most:
            raise ImproperlyConfigured(
                f"{name} must be a number from {least:g} to {most:.0f}, not {self.text(name)!r}."
            )
        return number

    def number(self, name: str, default: float, *, least: float = 0, most: float = 1e9) -> float:
        number = self.optional_number(name, least=least, most=most)
        return default if number is None else number

    def url(self, name: str) -> str:
        url = self.text(name).rstrip("/")
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if url and not valid:
            raise ImproperlyConfigured(f"{name} must be an address that starts with http:// or https://.")
        return url

    def max_age(self, name: str) -> timedelta:
        """A mistyped window must neither stop Ladder nor close every job."""
        milliseconds = to_number(self.text(name))
        if 0 < milliseconds < math.inf:
            return timedelta(milliseconds=min(milliseconds, LONGEST_MAX_AGE.total_seconds() * 1000))
        if self.text(name):
            print(f"Warning: {name}={self.text(name)} is not a positive number. Using 30 days.", file=sys.stderr)
        return DEFAULT_MAX_AGE


def to_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
