"""Two rules are written more than once, because each copy runs in another place. Here every copy must agree.

"May publish" is asked of a source's columns in Python, in the ORM and in the API's SQL, and of its decisions by the
projector and the integrity check. "Last seen" is asked in the ORM, in the API's SQL and when a posting closes.
"""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from api.search import permission, publication, sightings
from jobs.models import SearchDocument
from jobs.permits import Permits
from ladder.actions.on_sources import decide_policy
from ladder.maintenance import integrity
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from scans.presence import Reason, change_presence
from sources import policy
from sources.models import Source
from tests.factories import SourceFactory

EVERYTHING = {"publish", "describe", "apply"}
TERM = timedelta(days=10)
INSTANT = timedelta(microseconds=1)
# The last decision, how long after it the question is asked, and what is then permitted.
CASES = {
    "approved": (policy.approve(), timedelta(0), EVERYTHING),
    "absent": (None, timedelta(0), set()),
    "revoked": (policy.revoke, timedelta(0), set()),
    "about to lapse": (policy.approve(), TERM - INSTANT, EVERYTHING),
    "lapsing this instant": (policy.approve(), TERM, set()),
    "lapsed": (policy.approve(), TERM + INSTANT, set()),
    "without descriptions": (policy.approve(policy.Grant(apply=True)), timedelta(0), {"publish", "apply"}),
    "without the hand-off": (policy.approve(policy.Grant(descriptions=True)), timedelta(0), {"publish", "describe"}),
    "narrowed, and lapsing this instant": (policy.approve(policy.ALLOWED), TERM, set()),
}


def one_job(rig, *, merged):
    """The boards of one published job. The last is the one that each test changes."""
    vendors = ["lever", "greenhouse"] if merged else ["greenhouse"]
    boards = [rig.watch(vendor, company="Acme") for vendor in vendors]
    for watched in boards:
        watched.board.add(f"{watched.board.token} Intern", description=f"<p>Words of {watched.source_id}</p>")
        watched.scan()
    if merged:
        rig.run("job", "merge", *(job["id"] for job in rig.jobs()))
    return boards


def by_each_source(document, now):
    sources = Source.objects.filter(pk__in=document.source_ids)
    return {name for name in EVERYTHING if all(source.may(name, now) for source in sources)}


def by_the_queryset(document, now):
    sources = Source.objects.filter(pk__in=document.source_ids)
    return {name for name in EVERYTHING if sources.allowed_to(name, now).count() == len(document.source_ids)}


def by_the_listing(now):
    return {name for name in EVERYTHING if SearchDocument.objects.filter(permission.every_source_may(name, now))}


def by_the_job(document, now):
    job = publication.find(str(document.pk), now)
    if job is None:
        return set()
    shown = {"publish": job, "describe": job.description_html, "apply": job.apply_path}
    return {name for name, value in shown.items() if value}


def by_the_projector(document, now):
    permits = Permits(document.source_ids, now)
    if not permits.sources.issuperset(document.source_ids):
        return set()
    return {"publish", "describe"} if permits.may_describe(document.source_ids) else {"publish"}


def is_permitted_by_the_integrity_check(now):
    with connection.cursor() as cursor:
        condition = integrity.PERMITTED.format("document")
        cursor.execute(f"SELECT {condition} FROM jobs_searchdocument AS document", {"now": now})
        [(is_permitted,)] = cursor
    return is_permitted


@pytest.mark.parametrize("merged", [False, True], ids=["alone", "merged"])
@pytest.mark.parametrize("case", CASES)
def test_every_copy_of_may_publish_agrees(rig, case, merged):
    rule, later, expected = CASES[case]
    *others, changed = (watched.source_id for watched in one_job(rig, merged=merged))
    decided_at = timezone.now()
    if rule:
        decide_policy([changed], rule, policy.Signing("tests", "Their terms", decided_at, TERM))
    else:  # Decisions cannot be deleted, so the document is made to name a source that has none.
        SearchDocument.objects.update(source_ids=[*others, SourceFactory().pk])
    document = SearchDocument.objects.get()
    now = decided_at + later

    assert by_each_source(document, now) == expected
    assert by_the_queryset(document, now) == expected
    assert by_the_listing(now) == expected
    assert by_the_job(document, now) == expected
    assert by_the_projector(document, now) == expected - {"apply"}  # It has no use for that one.
    assert is_permitted_by_the_integrity_check(now) == ("publish" in expected)
    assert bool(permission.restrictions(now)) == ("describe" not in expected)


def january(day):
    return datetime(2027, 1, day, tzinfo=UTC) if day else None


def found_since(moment):
    return sightings.seen_since(SearchDocument.objects.all(), moment).exists()


@pytest.mark.parametrize("merged", [False, True], ids=["alone", "merged"])
@pytest.mark.parametrize(
    ("own_day", "source_day", "day"), [(6, 8, 6), (8, 6, 8), (6, None, 6), (None, 8, 8), (None, None, 5)]
)
def test_every_copy_of_last_seen_agrees(rig, own_day, source_day, day, merged):
    watched = one_job(rig, merged=merged)[-1]
    postings = watched.source.occurrences
    postings.update(first_seen_at=january(5), last_seen_at=january(own_day))
    Source.objects.filter(pk=watched.source_id).update(sighted_at=january(source_day))
    [job] = rig.jobs()

    assert postings.values_list(last_sighting(), flat=True).get() == january(day)
    assert datetime.fromisoformat(job["last_seen_at"]) == january(day)
    assert found_since(january(day))
    assert not found_since(january(day) + INSTANT)
    change_presence([postings.get().pk], Reason.REVIEWER, "It is gone.", timezone.now())
    assert postings.get().last_seen_at == january(day)


def test_a_merged_job_was_last_seen_when_any_of_its_postings_was(rig):
    first, _ = one_job(rig, merged=True)
    Occurrence.objects.update(last_seen_at=january(6))
    first.source.occurrences.update(last_seen_at=january(9))

    [job] = rig.jobs()

    assert datetime.fromisoformat(job["last_seen_at"]) == january(9)
