"""Why a job is open or closed, where each field came from, and what has happened to it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, TypedDict, cast
from uuid import UUID

import msgspec
from django.utils import timezone

from api.formatting import pay_in_words
from api.labels import label_of
from jobs import attempts, overrides, provenance
from jobs.models import Job, SearchDocument
from jobs.projector import within
from jobs.scope import stored_scope
from ladder.monitoring.job_history import Event, SeenPosting, history
from scans.descriptions import text_of
from scans.models import Occurrence, Verification
from scans.models.occurrence import last_sighting
from scans.verdict import STRIKES_TO_EXPIRE
from sources.facts.level import Level
from sources.facts.pay import Pay
from sources.facts.places.locations import Location, may_be_cut_short
from sources.facts.sanitising import why_plain
from sources.models import Source
from sources.text import MAX_TEXT

SIBLINGS_SHOWN = 20


class PostingSummary(TypedDict):
    id: int
    source: str
    source_id: int
    posting: str
    status: str
    strikes: int
    first_seen_at: datetime
    last_seen_at: datetime


class Sibling(TypedDict):
    """Another job of the same family: the same role in another place or season."""

    id: UUID
    title: str
    status: str
    places: str


class Explanation(TypedDict):
    """What `ladder explain` prints, and what a job's admin page shows."""

    id: UUID
    title: str
    company: str
    status: str
    why: str
    why_level_is_unknown: str | None
    postings: list[PostingSummary]
    fields: list[dict[str, object]]  # Each entry of `provenance.fields_of`, with its value in "words" too.
    history: list[Event]
    family: list[Sibling]


def explain(job: Job) -> Explanation:
    members = Occurrence.objects.filter(member__job=job).select_related("source").order_by("pk")
    postings = cast(list[SeenPosting], list(members.annotate(seen=last_sighting())))
    return {
        "id": job.pk,
        "title": job.title,
        "company": job.company.name,
        "status": job.status,
        "why": " ".join([why(job, postings), *limits_met(job)]),
        "why_level_is_unknown": why_level_is_unknown(job),
        "postings": [posting_summary(posting) for posting in postings],
        "fields": [
            {**entry, "words": value_in_words(entry["field"], entry["value"])} for entry in provenance.fields_of(job)
        ],
        "history": history(postings),
        "family": siblings_of(job),
    }


def posting_summary(posting: SeenPosting) -> PostingSummary:
    return {
        "id": posting.pk,
        "source": posting.source.name,
        "source_id": posting.source_id,
        "posting": posting.external_id,
        "status": posting.status,
        "strikes": posting.strikes,
        "first_seen_at": posting.first_seen_at,
        "last_seen_at": posting.seen,
    }


def siblings_of(job: Job) -> list[Sibling]:
    families = Occurrence.objects.filter(member__job=job).values("signature__family")
    siblings = Job.objects.filter(members__occurrence__signature__family__in=families).exclude(pk=job.pk).distinct()
    return [
        {"id": sibling.pk, "title": sibling.title, "status": sibling.status, "places": places_of(sibling)}
        for sibling in siblings.order_by("status", "-pk")[:SIBLINGS_SHOWN]
    ]


def places_of(job: Job) -> str:
    return "; ".join(dict.fromkeys(place["text"] for place in job.facts["locations"]))


def value_in_words(field: str, value: Any) -> str:
    if field == "vacancy":
        return "No" if value is False else "Yes"
    if not value and value != 0:
        return "Not stated"
    if field == "pay":
        return pay_in_words(msgspec.convert(value, Pay)) or "Not stated"
    if field == "degrees":
        return ", ".join(label_of("degree", degree) for degree in value)
    if field == "categories":
        return ", ".join(label_of("category", category) for category in value)
    return label_of(field, value) if isinstance(value, str) else in_words(value)


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(str(part) for name, part in value.items() if part and name != "text") or value.get("text", "")
    return "; ".join(map(in_words, value)) if isinstance(value, list | tuple) else str(value)


def why(job: Job, postings: list[SeenPosting]) -> str:
    if job.status == Job.Status.ACTIVE:
        words = "Open. " + " ".join(
            dict.fromkeys(sighting_in_words(one) for one in postings if one.status == Occurrence.Status.ACTIVE)
        )
    else:
        last = Verification.objects.filter(occurrence__in=postings).order_by("pk").last()
        words = f"Closed on {last.at:%Y-%m-%d %H:%M} UTC ({last.reason}). {last.evidence}" if last else "Closed."
    return f"{words} {why_unpublished(job, [one.source for one in postings])}".strip()


def why_unpublished(job: Job, sources: list[Source]) -> str:
    """Empty if nothing keeps it off the site."""
    if job.hidden:
        return "A reviewer has hidden it."
    if job.facts.get("vacancy") is False:
        return "It is not published: it counts as no vacancy. If it is one, correct the field “vacancy”."
    if not any(source.may("publish", timezone.now()) for source in sources):
        return "It is not published: no source of it has a current redistribution decision."
    scope = stored_scope()
    is_unpublished = scope.query and not SearchDocument.objects.filter(job=job).exists()
    if is_unpublished and job.title and not within(scope, [job.pk], timezone.now()):
        return f"It is not published: it is outside the site's scope, {scope.query}."
    return ""


def why_level_is_unknown(job: Job) -> str | None:
    """Each place in which the level's rules looked in vain."""
    if job.level != Level.UNKNOWN:
        return None
    if overrides.in_force(job, "level"):
        return "A reviewer has corrected the level to unknown."
    description = (
        "The description does not call it an internship or a role for graduates, or require three years' experience."
        if job.description_id
        else "Ladder has no description to read."
    )
    return f"The title names no level or programme, and neither do the board's own fields. {description}"


def limits_met(job: Job) -> Iterator[str]:
    """Where what is published is less than what the board sent."""
    yield from map(attempts.in_words, attempts.set_aside().filter(job=job))
    if not job.title:
        yield "It is not published: its title shows nothing."
    if not job.apply_to:
        yield f"It has no apply link: the board gave no web address of under {MAX_TEXT:,} characters."
    locations = [Location(**place) for place in job.facts["locations"]]
    if may_be_cut_short(locations):
        yield f"It has {len(locations)} places, which reaches the limit. Any more that the board gave are left out."
    if reason := why_plain(text_of(job.description_id)):
        yield reason


def sighting_in_words(posting: SeenPosting) -> str:
    seen = f"{posting.source} last showed it on {posting.seen:%Y-%m-%d %H:%M} UTC"
    if posting.source.holds.filter(ended_at=None, held__contains=[posting.pk]).exists():
        return f"{seen}, and its absence since is held."
    if posting.strikes:
        return f"{seen}, and it has {posting.strikes} of {STRIKES_TO_EXPIRE} strikes."
    return f"{seen}."
