"""A peer: dlt at its fastest. Arrow tables with a row hash of our own, an scd2 merge, and uncompressed CSV for COPY.

Run as `python dlt_tuned.py FOLDER DATABASE_URL BOARD_URL...`.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

os.environ |= {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DATA_WRITER__DISABLE_COMPRESSION": "true",
    "NORMALIZE__PARQUET_NORMALIZER__ADD_DLT_LOAD_ID": "true",
}

import dlt
import orjson
import pyarrow
import requests

folder, database, *urls = sys.argv[1:]
session = requests.Session()


def read(url: str) -> pyarrow.Table:
    rows = [
        {
            "board": url,
            "id": job["id"],
            "title": job["title"],
            "location": job["location"]["name"],
            "department": job["departments"][0]["name"] if job["departments"] else "",
            "url": job["absolute_url"],
            "published": job["first_published"],
            "content": job["content"],
        }
        for job in orjson.loads(session.get(url, timeout=60).content)["jobs"]
    ]
    return pyarrow.Table.from_pylist(
        [row | {"row_hash": hashlib.sha256(orjson.dumps(row)).hexdigest()} for row in rows]
    )


@dlt.resource(write_disposition={"disposition": "merge", "strategy": "scd2", "row_version_column_name": "row_hash"})
def postings() -> Iterator[pyarrow.Table]:
    with ThreadPoolExecutor(4) as pool:
        yield from pool.map(read, urls)


destination = dlt.destinations.postgres(database)
pipeline = dlt.pipeline("boards", pipelines_dir=folder, destination=destination, dataset_name="boards")
pipeline.run(postings, loader_file_format="csv")
