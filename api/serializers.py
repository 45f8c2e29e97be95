"""The publication boundary: a public response holds the fields named here, and nothing else."""

import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.encoding import iri_to_uri

from api.search.publication import ACTIVE, Entry
from sources.facts.description import public_html

FACTS = (
    *("level", "program", "terms", "degrees", "department", "employment_type", "locations"),
    *("work_mode", "pay", "sponsorship", "deadline", "posted_at"),
)
WEB_ADDRESS = re.compile(r"https?://[^/\\\s?#]", re.IGNORECASE)


def origin_of(request: HttpRequest) -> str:
    return settings.LADDER_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def can_apply(entry: Entry) -> bool:
    return bool(entry["status"] == ACTIVE and entry["may_apply"] and WEB_ADDRESS.match(entry["apply_to"]))


def job(entry: Entry, origin: str) -> dict[str, Any]:
    facts, url = entry["facts"] | entry["redacted"], f"{origin}/jobs/{entry['job_id']}/"
    return {
        "id": str(entry["job_id"]),
        "title": facts["title"],
        "company": {"slug": entry["company__slug"], "name": entry["company__name"]},
        **{name: facts[name] for name in FACTS},
        "first_seen_at": entry["first_seen_at"],
        "last_seen_at": entry["last_seen_at"],
        "status": entry["status"],
        "url": url,
        "apply_url": f"{url}apply/" if can_apply(entry) else None,
    }


def job_in_full(entry: Entry, origin: str) -> dict[str, Any]:
    description = public_html(entry["text"], entry["private_tokens"]) if entry["text"] else None
    return job(entry, origin) | {"description_html": description}


def change(entry: Entry, origin: str) -> dict[str, Any]:
    return {
        "kind": entry["kind"],
        "id": entry["job_id"],
        "at": entry["at"],
        "backfill": entry["backfill"],
        "merged_into": entry["merged_into_id"],
        "job": entry["job"] and job(entry["job"], origin),
    }


def company(entry: Entry, origin: str) -> dict[str, Any]:
    shown = {name: entry[name] for name in ("slug", "name", "jobs", "internships", "new_grad_jobs")}
    return shown | {"url": iri_to_uri(f"{origin}/companies/{entry['slug']}/")}
