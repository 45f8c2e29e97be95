"""A listings.json: a list of objects, each with a `url`."""

import json
from dataclasses import replace
from itertools import chain

from sources.errors import Refusal
from sources.registry import Entry
from sources.source_list.table import VENDOR_HEADING, Columns, find_header, heading, read_entries


def read_listings(content: str, columns: Columns) -> list[Entry]:
    try:
        listings = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file is not valid JSON: {error}.") from None
    if not isinstance(listings, list) or not all(isinstance(listing, dict) for listing in listings):
        raise Refusal("A JSON file must be a list of objects that each have a `url`.")
    if not listings:
        return []
    wanted = {*columns.url_headings(), *columns.company_headings(), VENDOR_HEADING, *columns.kept}
    keys = [key for key in dict.fromkeys(chain.from_iterable(listings)) if heading(key) in wanted]
    header, _ = find_header(iter([keys]), columns)
    if header is None:
        raise columns.not_found()
    readers = [detail_of if heading(key) in columns.kept else cell_of for key in keys]
    rows = ([read(listing.get(key)) for key, read in zip(keys, readers, strict=True)] for listing in listings)
    return read_entries(replace(header, row_number=0), rows, links={})


def detail_of(value: object) -> str:
    """A job's other details may also be lists, or true and false."""
    if isinstance(value, list):
        return "; ".join(filter(None, map(cell_of, value)))
    return str(value) if isinstance(value, int | float) else cell_of(value)


def cell_of(value: object) -> str:
    """A company may be an object with a name."""
    found = value.get("name") if isinstance(value, dict) else value
    return str(found) if found and isinstance(found, str | int) else ""
