"""A description is stored as differences from its page or its board's sample, and reads as it was seen."""

import random

import pytest
from django.db import DatabaseError, connection, transaction

from scans import compression, descriptions
from scans.descriptions import text_of, texts_of
from scans.models import Revision, TextSample
from sources.adapters import greenhouse


def noise(seed):
    return random.Random(seed).randbytes(600).hex()


def wording(seed):
    return f"<p>{noise('about us')}</p><p>Zoë’s “{noise(seed)}”</p>"


def watch(rig, vendor="greenhouse"):
    watched = rig.watch(vendor)
    for number in range(3):
        watched.board.add(f"Intern {number}", description=wording(number))
    watched.scan()
    return watched


def packed():
    return list(Revision.objects.exclude(description_digest=None).order_by("pk"))


def shown(rig):
    return {job["title"]: rig.detail(job["id"]).json()["description_html"] for job in rig.jobs()}


def behind_the_guards(statement):
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(statement)
        cursor.execute("SET LOCAL session_replication_role = origin")


@pytest.fixture
def large_pages(monkeypatch):
    monkeypatch.setattr(descriptions, "LARGEST_PAGE_CHAIN", 1000)


@pytest.mark.parametrize("vendor", ["greenhouse", "workday"])
def test_a_small_page_holds_the_only_copy_of_its_text(rig, vendor):
    watch(rig, vendor)

    assert [(one.description, len(one.packed_description) < 120) for one in packed()] == [("", True)] * 3
    assert shown(rig) == {f"Intern {number}": wording(number) for number in range(3)}
    assert not TextSample.objects.exists()


def test_a_large_page_is_not_read_for_its_text(rig, large_pages):
    watched = watch(rig)
    watched.board.add("Intern 3", description=wording(3))
    watched.scan()
    behind_the_guards("UPDATE scans_body SET compressed = 'x'")

    assert shown(rig) == {f"Intern {number}": wording(number) for number in range(4)}
    assert len(packed()[-1].packed_description) < len(compression.compress(wording(3).encode())) * 0.6
    for statement in ("UPDATE scans_textsample SET compressed = ''", "DELETE FROM scans_textsample"):
        with pytest.raises(DatabaseError, match="immutable"), transaction.atomic():
            connection.cursor().execute(statement)


def test_a_page_counts_with_its_bases_and_the_sample_is_then_made_of_stored_text(rig, monkeypatch):
    watched = watch(rig)
    monkeypatch.setattr(descriptions, "LARGEST_PAGE_CHAIN", packed()[0].snapshot.body.size * 2)
    watched.board.add("Intern 3", description=wording(3))

    watched.scan()

    assert [one.rests_on_sample for one in packed()] == [False, False, False, True]
    assert noise(0).encode() in compression.decompress(TextSample.objects.get().compressed)


def test_text_outlives_pruning_and_a_new_adapter(rig, monkeypatch):
    watched = watch(rig)
    for number in range(3, 6):
        watched.board.add(f"Intern {number}", description=wording(number))
        watched.scan()
    seen = [one.pk for one in packed()]
    rig.wait(days=31)
    watched.scan()
    rig.run("prune")
    monkeypatch.setattr(greenhouse.Greenhouse, "version", 99)
    monkeypatch.setattr(greenhouse.documents, "unescaped", lambda content: "Read in another way.")

    watched.scan()

    assert texts_of(seen) == {pk: wording(number) for number, pk in enumerate(seen)}
    assert text_of(packed()[-1].pk) == "Read in another way."


@pytest.mark.parametrize(
    ("damage", "breaches"),
    [
        ("UPDATE scans_textsample SET compressed = 'x'", 3),
        ("UPDATE scans_revision SET packed_description = 'x' WHERE row = 0", 1),
        ("UPDATE scans_revision SET description_digest = 1 WHERE row = 0", 1),
    ],
)
def test_damaged_text_is_reported_and_left_out_and_stops_no_scan(rig, large_pages, damage, breaches):
    watched = watch(rig)
    behind_the_guards(damage)
    watched.board.add("Intern 3", description=wording(3))

    assert watched.scan().new == 1
    assert (shown(rig)["Intern 0"], shown(rig)["Intern 3"]) == (None, wording(3))
    found = {check["rule"]: check["breaches"] for check in rig.run("verify")["checks"]}
    assert found["A stored description reads as it was seen"] == breaches


def test_a_base_may_be_tiny_or_look_like_a_trained_dictionary():
    for base in (b"a", bytes.fromhex("37a430ec") + b"text" * 50):
        assert list(compression.each_from(base, compression.each_against(base, [b"text" * 9]))) == [b"text" * 9]
