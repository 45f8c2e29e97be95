"""Making a search document of a job as it may be shown."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from jobs import words
from jobs.models import Job, SearchDocument
from jobs.models.projection import NO_DEADLINE, UNDATED
from jobs.permits import Permits
from scans.models import Revision
from sources.db.statements import array, run
from sources.digests import digest
from sources.facts.description import private_tokens_in, private_tokens_of, public_label, public_text
from sources.facts.level import EARLY_CAREER
from sources.facts.places.naming import country_name
from sources.facts.summary import Pay, yearly
from sources.models import Company

COPIED = (
    *("company_id", "status", "level", "facts", "source_ids"),
    *("description_id", "apply_to", "first_seen_at", "backfill", "digest"),
)
LABELS = ("title", "department", "employment_type")
PLACE_LABELS = ("text", "city", "region")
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

Columns = dict[str, Any]


def documents_of(job_columns: Mapping[UUID, Columns], permits: Permits) -> dict[UUID, Columns]:
    if not job_columns:
        return {}
    companies = Company.objects.filter(pk__any={columns["company_id"] for columns in job_columns.values()})
    names = dict(companies.values_list("pk", "name"))
    # Descriptions are nearly all the cost of indexing, so only those that people come here for are indexed.
    searchable = {
        job_id: one["description_id"]
        for job_id, one in job_columns.items()
        if one["status"] == Job.Status.ACTIVE and one["level"] in EARLY_CAREER
        if one["description_id"] and permits.may_describe(one["source_ids"])
    }
    texts = dict(Revision.objects.filter(pk__any=searchable.values()).values_list("pk", "description"))
    private_tokens = private_tokens_by_job(
        job_columns, [pk for pk, one in job_columns.items() if one["status"] != Job.Status.ACTIVE]
    )
    return {
        pk: {"job_id": pk, "permit": permits.digest(one["source_ids"])}
        | document_of(one, names[one["company_id"]], texts.get(searchable.get(pk, 0), ""), sorted(private_tokens[pk]))
        for pk, one in job_columns.items()
    }


def private_tokens_by_job(job_ids: Collection[UUID], closed: Collection[UUID]) -> dict[UUID, set[str]]:
    # Retention drops a closed posting's revisions, and its requisition with them.
    kept = SearchDocument.objects.filter(job__any=closed).values_list("job", "private_tokens")
    private_tokens = defaultdict(set, {job_id: set(earlier) for job_id, earlier in kept})
    for job_id, posting_id, token, employer, company, requisitions in run(POSTINGS, [array(job_ids)], keep_plan=False):
        private_tokens[job_id] |= private_tokens_of(posting_id, requisitions, token, (employer, company))
    return private_tokens


def document_of(columns: Columns, company: str, description: str, private_tokens: list[str]) -> Columns:
    redacted = redactions(columns["facts"], private_tokens)
    facts = columns["facts"] | redacted
    places = dict.fromkeys(place[part] for place in facts["locations"] for part in PLACE_LABELS)
    places |= dict.fromkeys(country_name(place["country"]) for place in facts["locations"] if place["country"])
    heading = [(facts["title"], "A"), (company, "B"), *((text, "C") for text in (facts["department"], *places) if text)]
    order = {
        "listed_at": facts["posted_at"] or (UNDATED if columns["backfill"] else columns["first_seen_at"]),
        "due_on": facts["deadline"] or NO_DEADLINE,
        "heading": words.vector(heading),
    }
    text = order["heading"]
    if description:
        text = words.vector([*heading, (public_text(description, private_tokens, company), "")])
    pay, facets = facts["pay"] and yearly(Pay(**facts["pay"])), facets_of(facts, columns["company_id"])
    return {
        **{column: columns[column] for column in COPIED},
        **order,
        "order_digest": digest(order),
        "words": f"{text} {words.level_word(columns['level'])}",
        "facets": facets,
        "tags": [words.tag(facet) for facet in facets],
        "yearly_pay": pay and (pay.max or pay.min),
        "private_tokens": private_tokens,
        "redacted": redacted,
    }


def redactions(facts: Columns, private_tokens: list[str]) -> Columns:
    labels = [*(facts[name] for name in LABELS), *(one[part] for one in facts["locations"] for part in PLACE_LABELS)]
    if not private_tokens_in("\n".join(filter(None, labels)), private_tokens):
        return {}
    shown: Columns = {name: facts[name] and public_label(facts[name], private_tokens) for name in LABELS}
    shown["locations"] = [
        place | {part: public_label(place[part], private_tokens) for part in PLACE_LABELS if place[part]}
        for place in facts["locations"]
    ]
    given = facts | {"locations": list(facts["locations"])}
    return {name: value for name, value in shown.items() if value != given[name]}


def facets_of(facts: Columns, company_id: int) -> list[str]:
    facets = {f"company:{company_id}"}
    facets.update([f"{name}:{facts[name]}" for name in ("level", "program", "work_mode", "sponsorship") if facts[name]])
    facets.update([f"term:{term}" for term in facts["terms"]], [f"degree:{degree}" for degree in facts["degrees"]])
    facets.update(
        [f"{name}:{one[name]}" for one in facts["locations"] for name in ("country", "region", "city") if one[name]]
    )
    if facts["pay"] and facts["pay"]["currency"]:
        facets.add(f"currency:{facts['pay']['currency']}")
    # A comma would split the value when it comes back as a filter.
    return sorted({facet.replace(",", "") for facet in facets})
