"""Jobs as CSV and JSON, a piece at a time. Both take their fields from `JobSerializer`."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from operator import attrgetter
from typing import Any

import msgspec

from api import formatting
from api.published import PublishedJob
from api.rendering import ENCODER
from api.serializers import JobSerializer, ListedJobSerializer, PaySerializer

FIELDS = dict(JobSerializer().fields.items())
PAY_PARTS = tuple(PaySerializer().fields.keys())
# Any other field is one column, under its own name.
COLUMNS_OF_FIELD = {
    "locations": ("locations", "countries"),
    "pay": tuple(f"pay_{part}" for part in PAY_PARTS),
    "status": (),
}
COLUMNS = tuple(column for name in FIELDS for column in COLUMNS_OF_FIELD.get(name, [name]))
# For thousands of rows, reading each field's source directly is several times quicker than the serializer.
READERS = {name: attrgetter(str(field.source)) for name, field in FIELDS.items()}
FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_csv(jobs: Iterable[PublishedJob], origin: str) -> Iterator[str]:
    yield line(COLUMNS)
    for job in jobs:
        row = row_of(job, origin)
        yield line(cell(row[column]) for column in COLUMNS)


def row_of(job: PublishedJob, origin: str) -> dict[str, Any]:
    row = {name: read(job) for name, read in READERS.items()}
    row["company"] = job.company.name
    row["locations"] = formatting.places(job)
    row["countries"] = formatting.countries(job)
    for part in PAY_PARTS:
        row[f"pay_{part}"] = job.facts.pay and getattr(job.facts.pay, part)
    for name in ("first_seen_at", "last_seen_at"):
        row[name] = to_the_second(row[name])
    for name in ("url", "apply_url"):
        row[name] = row[name] and f"{origin}{row[name]}"
    plain: dict[str, Any] = msgspec.to_builtins(row)
    return plain


def to_the_second(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


def line(cells: Iterable[Any]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return buffer.getvalue()


def cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if not isinstance(value, str):
        return value
    # Some spreadsheets split a line at its semicolons.
    return ";".join(map(without_formula, value.split(";")))


def without_formula(text: str) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{text}" if text.lstrip(' \t\r\n"').startswith(FORMULA_SIGNS) else text


def as_lines(jobs: Iterable[PublishedJob], origin: str) -> Iterator[str]:
    serializer = ListedJobSerializer(context={"origin": origin})
    for job in jobs:
        yield ENCODER.encode(serializer.to_representation(job)).decode() + "\n"


def as_json(jobs: Iterable[PublishedJob], origin: str) -> Iterator[str]:
    yield '{"jobs": [\n'
    separator = ""
    for text in as_lines(jobs, origin):
        yield f"{separator}{text}"
        separator = ","
    yield "]}\n"
