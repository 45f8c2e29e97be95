"""Making a search document of a job as it may be shown."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

import msgspec

from jobs import tags, words
from jobs.models import Job, SearchDocument
from jobs.models.projection import NO_DEADLINE, UNDATED
from jobs.permits import Permits
from jobs.rows import StoredColumns
from scans.descriptions import texts_of
from sources.db.statements import array, run
from sources.digests import digest
from sources.facts.description import private_tokens_in, private_tokens_of, public_label, public_text
from sources.facts.level import EARLY_CAREER
from sources.facts.places.naming import country_name
from sources.facts.roles import role_of
from sources.facts.summary import Facts, Location, yearly
from sources.models import Company

COPIED = (
    *("company_id", "status", "level", "facts", "source_ids"),
    *("description_id", "apply_to", "first_seen_at", "backfill", "digest"),
)
LABELS = ("title", "department", "employment_type")
POSTINGS = """
    SELECT member.job_id, posting.external_id, source.token, source.employer, company.name, ARRAY(
        SELECT fields ->> 'requisition' FROM scans_revision WHERE occurrence_id = posting.id
    )
    FROM jobs_member AS member
    JOIN scans_occurrence AS posting ON posting.id = member.occurrence_id
    JOIN sources_source AS source ON source.id = posting.source_id
    JOIN sources_company AS company ON company.id = source.company_id
    WHERE member.job_id = ANY(%s::uuid[])
"""

Columns = dict[str, Any]  # A row for `bulk.insert`.


def documents_of(jobs: Mapping[UUID, StoredColumns], permits: Permits) -> dict[UUID, Columns]:
    """The row of `SearchDocument` that each of these jobs should have."""
    if not jobs:
        return {}
    companies = Company.objects.filter(pk__any={job["company_id"] for job in jobs.values()})
    company_names = dict(companies.values_list("pk", "name"))
    descriptions = searchable_descriptions(jobs, permits)
    closed_ids = [job_id for job_id, job in jobs.items() if job["status"] != Job.Status.ACTIVE]
    private_tokens = private_tokens_by_job(jobs, closed_ids)
    documents = {}
    for job_id, job in jobs.items():
        company = company_names[job["company_id"]]
        document = document_of(job, company, descriptions.get(job_id, ""), sorted(private_tokens[job_id]))
        documents[job_id] = {"job_id": job_id, "permit": permits.digest(job["source_ids"]), **document}
    return documents


def searchable_descriptions(jobs: Mapping[UUID, StoredColumns], permits: Permits) -> dict[UUID, str]:
    """Descriptions are nearly all the cost of indexing, so only those of open early-career jobs are indexed."""
    revision_ids = {}
    for job_id, job in jobs.items():
        is_wanted = job["status"] == Job.Status.ACTIVE and job["level"] in EARLY_CAREER
        if is_wanted and job["description_id"] and permits.may_describe(job["source_ids"]):
            revision_ids[job_id] = job["description_id"]
    texts = texts_of(revision_ids.values())
    return {job_id: texts.get(revision_id, "") for job_id, revision_id in revision_ids.items()}


def private_tokens_by_job(job_ids: Collection[UUID], closed: Collection[UUID]) -> dict[UUID, set[str]]:
    # Retention deletes a closed posting's revisions, and its requisition with them, so its document's tokens are kept.
    kept = SearchDocument.objects.filter(job__any=closed).values_list("job", "private_tokens")
    private_tokens = defaultdict(set, {job_id: set(earlier) for job_id, earlier in kept})
    for job_id, posting_id, token, employer, company, requisitions in run(POSTINGS, [array(job_ids)], keep_plan=False):
        private_tokens[job_id] |= private_tokens_of(posting_id, requisitions, token, (employer, company))
    return private_tokens


def document_of(job: StoredColumns, company: str, description: str, private_tokens: list[str]) -> Columns:
    facts = msgspec.convert(job["facts"], Facts)
    redacted = redactions(facts, private_tokens)
    if redacted:
        facts = msgspec.convert(job["facts"] | redacted, Facts)
    heading = heading_of(facts, company)
    order = order_columns(job, words.vector(heading))
    text = order["heading"]
    if description:
        text = words.vector([*heading, (public_text(description, private_tokens, company), "")])
    values = tags.values_of(facts, job["company_id"])
    points = tags.points_of(facts)
    pay = yearly(facts.pay) if facts.pay else None
    return {
        **{column: value for column, value in job.items() if column in COPIED},
        **order,
        "order_digest": digest(order),
        "words": f"{text} {words.level_word(job['level'])}",
        "facets": tags.facets_of(values),
        "tags": tags.tags_of(facts, values),
        "latitudes": [point.latitude for point in points],
        "longitudes": [point.longitude for point in points],
        "family": digest(job["company_id"], job["level"], role_of(facts.title, facts.locations)),
        "yearly_pay": (pay.max or pay.min) if pay else None,
        "private_tokens": private_tokens,
        "redacted": redacted,
    }


def heading_of(facts: Facts, company: str) -> list[tuple[str, str]]:
    """The texts by which relevance is judged, each with its weight in PostgreSQL's ranking."""
    countries = [country_name(place.country) for place in facts.locations if place.country]
    places = dict.fromkeys(place_labels(facts) + countries)
    details = [text for text in (facts.department, *places) if text]
    return [(facts.title, "A"), (company, "B"), *((text, "C") for text in details)]


def order_columns(job: StoredColumns, heading: str) -> Columns:
    """The columns that the listing is ordered by. Their digest is stored, so dates stay as the JSON has them."""
    first_listed_at = UNDATED if job["backfill"] else job["first_seen_at"]
    return {
        "listed_at": job["facts"]["posted_at"] or first_listed_at,
        "due_on": job["facts"]["deadline"] or NO_DEADLINE,
        "heading": heading,
    }


def place_labels(facts: Facts) -> list[str | None]:
    return [label for place in facts.locations for label in (place.text, place.city, place.region)]


def redactions(facts: Facts, private_tokens: list[str]) -> dict[str, Any]:
    """The facts that contain a private token, as JSON and without that token."""
    labels = {name: getattr(facts, name) for name in LABELS}
    all_text = "\n".join(filter(None, [*labels.values(), *place_labels(facts)]))
    if not private_tokens_in(all_text, private_tokens):
        return {}
    redacted: dict[str, Any] = {}
    for name, label in labels.items():
        shown = label and public_label(label, private_tokens)
        if shown != label:
            redacted[name] = shown
    places = [public_place(place, private_tokens) for place in facts.locations]
    if places != list(facts.locations):
        redacted["locations"] = msgspec.to_builtins(places)
    return redacted


def public_place(place: Location, private_tokens: list[str]) -> Location:
    return Location(
        text=public_label(place.text, private_tokens),
        city=place.city and public_label(place.city, private_tokens),
        region=place.region and public_label(place.region, private_tokens),
        country=place.country,
    )
