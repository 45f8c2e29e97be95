"""Jobs as CSV and JSON, a piece at a time."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from api import formatting
from api.formatting import Job
from api.rendering import ENCODER

COLUMNS = (
    *("id", "title", "company", "level", "program", "terms", "degrees", "department", "employment_type"),
    *("locations", "countries", "work_mode", "pay_min", "pay_max", "pay_currency", "pay_period", "sponsorship"),
    *("deadline", "posted_at", "first_seen_at", "last_seen_at", "url", "apply_url"),
)
FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_csv(jobs: Iterable[Job]) -> Iterator[str]:
    yield line(COLUMNS)
    for job in jobs:
        flat = job | {
            "company": job["company"]["name"],
            "locations": formatting.places(job),
            "countries": sorted({place["country"] for place in job["locations"] if place["country"]}),
            **{
                name: job[name].isoformat(timespec="seconds") for name in ("first_seen_at", "last_seen_at") if job[name]
            },
            **{f"pay_{name}": value for name, value in (job["pay"] or {}).items()},
        }
        yield line(cell(flat.get(column)) for column in COLUMNS)


def line(cells: Iterable[Any]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return buffer.getvalue()


def cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula. Where it splits at semicolons, so would a later part."""
    if isinstance(value, list):
        value = " | ".join(value)
    if not isinstance(value, str):
        return value
    return ";".join(
        f"'{part}" if part.lstrip(' \t\r\n"').startswith(FORMULA_SIGNS) else part for part in value.split(";")
    )


def as_lines(jobs: Iterable[Job]) -> Iterator[str]:
    return (f"{ENCODER.encode(job).decode()}\n" for job in jobs)


def as_json(jobs: Iterable[Job]) -> Iterator[str]:
    yield '{"jobs": [\n'
    for place, text in enumerate(as_lines(jobs)):
        yield f",{text}" if place else text
    yield "]}\n"
