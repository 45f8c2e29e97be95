"""Keeping occurrences' signatures, and loading those that a change could affect."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet

from identity import keys
from identity.clusters import Candidate
from identity.listed import names_in
from identity.models import Family, Signature
from jobs.observations import Observation
from sources.db import bulk
from sources.db.compiled import compiled
from sources.digests import digest
from sources.facts.roles import role_of, words_of

LONGEST_LIST_NOTE = 300
COLUMNS = (
    *("occurrence", "occurrence__source__vendor", "occurrence__source__key", "occurrence__external_id"),
    *("occurrence__status", "occurrence__strikes", "occurrence__first_seen_at", "occurrence__last_seen_at"),
    *("title", "words", "places", "requisition", "text", "address", "names"),
)


def store_signatures(observations: Iterable[Observation]) -> set[int]:
    """Compute and store each posting's match keys. Returns the keys of their titles."""
    signatures: list[dict[str, Any]] = []
    families = {}
    for observation in observations:
        posting = observation.posting
        places = observation.facts.locations
        company_id = observation.company_id
        role = role_of(posting.title, places)
        family_id = digest(company_id, role)
        families[family_id] = {"id": family_id, "company_id": company_id, "role": role}
        signatures.append(
            {
                "occurrence_id": observation.occurrence_id,
                "company_id": company_id,
                "family_id": family_id,
                "title": keys.title_key(posting.title),
                "words": words_of(posting.title),
                "places": keys.place_keys(places),
                "requisition": keys.requisition_key(posting.requisition),
                "text": None if is_list_note(observation) else keys.text_key(posting.description),
                "address": keys.address_digest(posting.url),
                "names": names_in(posting.url) if observation.is_from_list else None,
            }
        )
    bulk.insert(Family, list(families.values()), on_conflict="ignore")
    bulk.insert(Signature, signatures, on_conflict="replace")
    return {signature["title"] for signature in signatures}


def is_list_note(observation: Observation) -> bool:
    """A few words, such as a term, which many of a list's rows have alike."""
    return observation.is_from_list and len(observation.posting.description) < LONGEST_LIST_NOTE


def candidates(signatures: QuerySet[Signature]) -> dict[int, Candidate]:
    return candidates_in(signatures.values_list(*COLUMNS))


def candidates_in(rows: Iterable[tuple[Any, ...]]) -> dict[int, Candidate]:
    return {
        pk: Candidate(pk, f"{vendor}:{key}", external_id, status == "active", *rest)
        for pk, vendor, key, external_id, status, *rest in rows
    }


def titles_of(occurrence_ids: Collection[int]) -> set[int]:
    return {title for (title,) in title_rows(occurrence_ids)} if occurrence_ids else set()


@compiled
def title_rows(occurrence_ids: Collection[int]) -> QuerySet[Signature, Any]:
    return Signature.objects.filter(occurrence__any=occurrence_ids).values_list("title")


def with_titles(company_id: int, titles: Collection[int]) -> dict[int, Candidate]:
    return candidates_in(rows_with_titles(company_id, titles))


@compiled
def rows_with_titles(company_id: int, titles: Collection[int]) -> QuerySet[Signature, Any]:
    return Signature.objects.filter(company=company_id, title__any=titles).values_list(*COLUMNS)


def listed_and_alike(company_id: int) -> dict[int, Candidate]:
    """The company's open postings from staff and lists, and those that have one's title or are named by its address."""
    active = Signature.objects.filter(company=company_id, occurrence__status="active")
    listed = candidates(active.filter(names__isnull=False))
    names = {name for one in listed.values() for name in one.names or ()}
    titles = {one.title for one in listed.values()}
    addresses = {one.address for one in listed.values()} - {None}
    alike = Q(occurrence__external_id__any=names) | Q(title__any=titles) | Q(address__any=addresses)
    return candidates(active.filter(alike)) if listed else {}


def sharing_evidence(company_id: int, block: Collection[Candidate]) -> dict[int, Candidate]:
    """The company's postings with other titles that share a requisition or a description with one in the block."""
    requisitions = {one.requisition for one in block} - {None}
    texts = {one.text for one in block} - {None}
    sharing = Signature.objects.filter(Q(requisition__any=requisitions) | Q(text__any=texts), company=company_id)
    return candidates(sharing.exclude(title__any={one.title for one in block}))
