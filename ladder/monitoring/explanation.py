"""Why a job is open or closed, where each field came from, and what has happened to it."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.utils import timezone

from identity.models import IdentityDecision
from jobs import attempts, provenance
from jobs.models import Job, Override
from scans.models import Occurrence, Revision, Scan, Verification
from scans.models.occurrence import last_sighting
from scans.verdict import STRIKES_TO_EXPIRE
from sources.adapters.types import MAX_PLACES
from sources.facts.sanitising import why_plain
from sources.text import MAX_TEXT

SIBLINGS_SHOWN = 20


def explain(job: Job) -> dict[str, Any]:
    members = Occurrence.objects.filter(member__job=job).select_related("source").order_by("pk")
    postings: list[Any] = list(members.annotate(seen=last_sighting()))
    families = members.values("signature__family")
    siblings = Job.objects.filter(members__occurrence__signature__family__in=families).exclude(pk=job.pk).distinct()
    return {
        "id": job.pk,
        "title": job.title,
        "company": job.company.name,
        "status": job.status,
        "why": " ".join([why(job, postings), *limits_met(job)]),
        "postings": [
            {
                "id": one.pk,
                "source": one.source.name,
                "source_id": one.source_id,
                "posting": one.external_id,
                "status": one.status,
                "strikes": one.strikes,
                "first_seen_at": one.first_seen_at,
                "last_seen_at": one.seen,
            }
            for one in postings
        ],
        "fields": [entry | {"words": in_words(entry["value"])} for entry in provenance.fields_of(job)],
        "history": sorted(history(postings), key=lambda event: event["at"]),
        "family": [
            {"id": one.pk, "title": one.title, "status": one.status, "places": places_of(one)}
            for one in siblings.order_by("status", "-pk")[:SIBLINGS_SHOWN]
        ],
    }


def places_of(job: Job) -> str:
    return "; ".join(dict.fromkeys(place["text"] for place in job.facts["locations"]))


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(str(part) for name, part in value.items() if part and name != "text") or value.get("text", "")
    return "; ".join(map(in_words, value)) if isinstance(value, list | tuple) else str(value)


def why(job: Job, postings: list[Any]) -> str:
    if job.status == Job.Status.ACTIVE:
        words = "Open. " + " ".join(
            dict.fromkeys(sighting_in_words(one) for one in postings if one.status == Occurrence.Status.ACTIVE)
        )
    else:
        last = Verification.objects.filter(occurrence__in=postings).order_by("pk").last()
        words = f"Closed on {last.at:%Y-%m-%d %H:%M} UTC ({last.reason}). {last.evidence}" if last else "Closed."
    if job.hidden:
        return f"{words} A reviewer has hidden it."
    if not any(one.source.may("publish", timezone.now()) for one in postings):
        return f"{words} It is not published: no source of it has a current redistribution decision."
    return words


def limits_met(job: Job) -> Iterator[str]:
    """Where what is published is less than what the board sent."""
    yield from map(attempts.in_words, attempts.set_aside().filter(job=job))
    if not job.title:
        yield "It is not published: its title shows nothing."
    if not job.apply_to:
        yield f"It has no apply link: the board gave no web address of under {MAX_TEXT:,} characters."
    if len(job.facts["locations"]) >= MAX_PLACES:
        yield f"Only the first {MAX_PLACES} places of a posting are shown."
    description = Revision.objects.filter(pk=job.description_id or 0).values_list("description", flat=True).first()
    if reason := why_plain(description or ""):
        yield reason


def sighting_in_words(posting: Any) -> str:
    seen = f"{posting.source} last showed it on {posting.seen:%Y-%m-%d %H:%M} UTC"
    if posting.source.holds.filter(ended_at=None, held__contains=[posting.pk]).exists():
        return f"{seen}, and its absence since is held."
    if posting.strikes:
        return f"{seen}, and it has {posting.strikes} of {STRIKES_TO_EXPIRE} strikes."
    return f"{seen}."


def history(postings: list[Any]) -> Iterator[dict[str, Any]]:
    names = {one.pk: f"{one.source} {one.external_id}" for one in postings}

    def event(at: Any, kind: str, posting_id: int, words: str, by: str = "", scan: int | None = None) -> dict[str, Any]:
        return {"at": at, "event": kind, "posting": names[posting_id], "detail": words, "by": by or None, "scan": scan}

    for one in postings:
        yield event(one.first_seen_at, "first seen", one.pk, "In its source's first scan." if one.backfill else "")
    revisions = Revision.objects.filter(occurrence__any=names, snapshot__isnull=False).order_by("pk")
    for pk, row, title, at, scan_id in revisions.values_list(
        "occurrence", "row", "fields__title", "snapshot__fetched_at", "snapshot__scan"
    ):
        yield event(
            at, "revision", pk, f"Its {'detail page' if row is None else 'list row'} read {title!r}.", scan=scan_id
        )
    striking = Scan.objects.filter(Q(struck_ids__overlap=list(names)), source__any={one.source_id for one in postings})
    for scan in striking:
        for pk in names.keys() & set(scan.struck_ids or ()):
            yield event(scan.finished_at, "strike", pk, "Absent from a committed scan.", scan=scan.pk)
    for record in Verification.objects.filter(occurrence__any=names).order_by("pk"):
        kind = "reopened" if record.reason == Verification.Reason.REOPENED else "closed"
        words = f"{record.evidence} ({record.reason}, confidence {record.confidence})"
        yield event(record.at, kind, record.occurrence_id, words, record.by, record.scan_id)
    decisions = IdentityDecision.objects.about(names).select_related("left__source", "right__source", "superseded_by")
    for decision in decisions.order_by("pk"):
        own, other = (decision.left, decision.right) if decision.left_id in names else (decision.right, decision.left)
        words = f"With {other.source} {other.external_id}, decision {decision.pk}. {decision.evidence}"
        undoable = not decision.rule and not hasattr(decision, "superseded_by")
        yield event(decision.at, decision.verdict, own.pk, words, decision.rule or decision.by) | {
            "undoable_decision": decision.pk if undoable else None
        }
    for override in Override.objects.filter(occurrence__any=names).order_by("pk"):
        words = f"{override.field}: {'withdrawn' if override.withdrawn else override.value}. {override.note}".strip()
        yield event(override.at, "override", override.occurrence_id, words, override.by)
    for one in postings:
        yield event(one.seen, "last seen", one.pk, "")
