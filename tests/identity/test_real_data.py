"""Identity and provenance on real boards and labelled pairs, read in place."""

import csv
import hashlib
import json
import math
from pathlib import Path

import pytest
from django.conf import settings

from identity.models import IdentityDecision
from jobs.models import Job, Member
from jobs.provenance import fields_of
from scans.models import Body
from tests.test_captures import FOLDER, UNPAGED, index, rows_of

needs_captures = pytest.mark.skipif(not settings.CAPTURES, reason="LADDER_CAPTURES is not set")
EMPTY = (None, [], "unknown")
OURS = {"id", "company", "first_seen_at", "last_seen_at", "status", "url"}


def whole_boards():
    """One capture of each board: the largest, which is the one with descriptions where there is one."""
    whole = [row for row in index() if row["kind"] == "list" and row["whole"] == "yes" and row["vendor"] in UNPAGED]
    by_size = sorted(whole, key=lambda row: (FOLDER / row["file"]).stat().st_size)
    return list({(row["vendor"], row["board token"]): row for row in by_size}.values())


def serve(rig, capture, token, company):
    recording = (FOLDER / capture["file"]).read_bytes()
    watched = rig.watch(capture["vendor"], token=token, company=company, recording=recording)
    assert watched.scan().state == "committed"


def assert_every_published_field_resolves_to_stored_bytes_whose_hash_checks(rig):
    rows = {}
    for body in Body.objects.all():
        assert hashlib.sha256(body.content).hexdigest() == body.sha256
        document = json.loads(body.content)
        rows[body.sha256] = document if isinstance(document, list) else document["jobs"]
    published = {job["id"]: job for job in rig.jobs()}

    for job in Job.objects.all():
        trail = {entry["field"]: entry for entry in fields_of(job)}
        if not job.facts["vacancy"]:
            assert str(job.pk) not in published
            continue
        public = published[str(job.pk)]
        known = {name for name, value in public.items() if value not in EMPTY} - OURS
        assert trail.keys() - {"description_html"} == known
        assert ("description_html" in trail) == (job.description_id is not None)
        for name, entry in trail.items():
            origin = entry["origin"]
            assert str(rows[origin["sha256"]][origin["row"]]["id"]) == origin["posting"]
            assert name in ("description_html", "apply_url") or json.loads(json.dumps(entry["value"])) == public[name]


def count_postings(boards):
    return sum(len(rows_of(FOLDER / capture["file"])) for capture in boards)


@needs_captures
@pytest.mark.parametrize(
    ("largest", "largest_copied"), [(250, 100), pytest.param(math.inf, math.inf, marks=pytest.mark.exhaustive)]
)
def test_real_boards_are_traceable_and_merge_only_under_a_second_source_of_their_company(rig, largest, largest_copied):
    """One test, because reading every board is most of the cost of each of its parts."""
    boards = [capture for capture in whole_boards() if int(capture["postings"]) <= largest]
    postings = count_postings(boards)
    for capture in boards:
        serve(rig, capture, capture["board token"], capture["board token"])
    tasks = len(rig.tasks())
    print(f"{len(boards)} boards, {postings} postings, {tasks} tasks")
    assert Job.objects.count() == postings
    assert IdentityDecision.objects.count() == 0
    assert tasks < postings * 5 / 1000
    assert_every_published_field_resolves_to_stored_bytes_whose_hash_checks(rig)

    copied = [capture for capture in boards if int(capture["postings"]) <= largest_copied]
    assert {capture["vendor"] for capture in copied} == UNPAGED
    for capture in copied:
        serve(rig, capture, f"{capture['board token']}-copy", capture["board token"])
    assert Job.objects.count() == postings
    assert Member.objects.count() == postings + count_postings(copied)
    assert len(rig.tasks()) == tasks

    for capture in copied:
        serve(rig, capture, f"{capture['board token']}-other", f"Not {capture['board token']}")
    assert Job.objects.count() == postings + count_postings(copied)


@pytest.mark.skipif(not settings.LABELLED, reason="LADDER_LABELLED is not set")
def test_no_pair_labelled_different_with_unequal_titles_merges_even_on_the_strongest_evidence(rig):
    with (Path(settings.LABELLED) / "duplicates.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        pairs = [row for row in rows if row["label"] == "different" and row["title_a"] != row["title_b"]]
    for side in "ab":
        watched = rig.watch(company="One employer")
        for number, pair in enumerate(pairs):
            same = {"description": f"<p>Text {number}</p>", "extra": {"requisition_id": f"R-9{number}5"}}
            watched.board.add(pair[f"title_{side}"], location=pair[f"location_{side}"], **same)
        watched.scan()

    print(len(pairs), "pairs,", len(rig.tasks()), "tasks")
    assert Job.objects.count() == 2 * len(pairs)
    assert len(pairs) > 100
