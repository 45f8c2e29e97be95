"""Healthy boards whose rows never add up still publish, and still lose their dead jobs."""

import pytest

from ladder.simulator.catalog import LIST_ONLY, VENDORS
from tests.admin.conftest import logged_in

NO_ID = "row_without_id"
OTHER_TITLES = ("Marketing Trainee", "Legal Clerk", "Finance Analyst", "Junior Chemist", "Sales Associate")
OWN_ADDRESS, ONE_ADDRESS = "https://acme.example/jobs/{}", "https://acme.example/careers"
EDIT = {"descriptionHtml": "<p>New words.</p>"}


def odd_job(watched, quirk):
    return next(job for job in watched.board.live if job.quirk == quirk)


def watch_with(rig, vendor, quirk, jobs=10):
    watched = rig.watch(vendor, jobs, scan=False)
    rig.simulator.give(watched.board, quirk)
    watched.scan()
    return watched


@pytest.mark.parametrize(
    ("vendor", "quirk", "size"),
    [
        *((vendor, NO_ID, 10) for vendor in VENDORS),
        *((vendor, "repeated_row", 10) for vendor in sorted(LIST_ONLY)),
        ("oracle", "drops_rows", 30),
        ("workday", "drops_rows", 62),
        ("icims", "reorders", 45),
    ],
)
def test_a_new_job_is_published_at_once_and_a_dead_one_leaves(rig, vendor, quirk, size):
    watched = watch_with(rig, vendor, quirk, size)
    dead = next(job for job in watched.board.findable if not job.quirk)
    watched.board.remove(dead)
    watched.board.jobs = {(new := watched.board.add("Brand New Intern")).id: new} | watched.board.jobs

    watched.scan()
    assert "Brand New Intern" in rig.titles()
    watched.scan(times=2)
    assert watched.ids("expired") == {dead.id}
    assert rig.tasks() == []


@pytest.mark.parametrize("vendor", ["ashby", "greenhouse"])
def test_a_live_posting_that_loses_its_id_stays_and_the_others_can_still_leave(rig, vendor):
    watched = rig.watch(vendor, 10)
    dead, odd = watched.board.live[:2]
    odd.quirk = NO_ID
    watched.board.remove(dead)

    for _ in range(5):
        rig.wait(days=10)
        rig.run("scan")

    assert watched.ids("expired") == {dead.id}


@pytest.mark.parametrize("row", [{"title": None}, {"location": "Elsewhere"}, {"title": "Senior Engineer 1"}], ids=str)
def test_a_posting_that_an_odd_row_could_be_is_never_struck(rig, row):
    watched = rig.watch("ashby", 10)
    watched.board.live[0].quirk = NO_ID
    watched.board.live[0].extra = row

    watched.scan(times=4)

    assert watched.strikes() == {}
    assert len(rig.jobs()) == 10


def test_a_posting_that_was_listed_beside_a_blank_row_cannot_be_that_row(rig):
    watched = watch_with(rig, "ashby", NO_ID)
    odd_job(watched, NO_ID).extra = {"title": None}
    watched.scan()
    watched.board.remove(watched.board.findable[0])

    assert watched.scan(times=3).expired == 1


def test_a_new_row_without_an_id_does_not_keep_dead_postings_of_its_title_open(rig):
    watched = rig.watch("ashby", 6)
    dead = [watched.board.add("Data Intern", description=f"<p>For team {team}.</p>") for team in "AB"]
    watched.scan()
    watched.board.remove(*dead)
    watched.scan()
    watched.board.add("Data Intern", description="<p>For team C.</p>").quirk = NO_ID

    for _ in range(4):
        rig.wait(days=10)
        rig.run("scan")

    assert watched.ids("expired") == {job.id for job in dead}


@pytest.mark.parametrize(("rows", "expired"), [(1, 1), (2, 0)])
def test_each_row_without_an_id_keeps_one_of_two_twins_open_through_edits(rig, rows, expired):
    watched = rig.watch("ashby", 6)
    twins = [watched.board.add("Data Intern", description="<p>The same text.</p>") for _ in range(2)]
    watched.scan()
    watched.board.remove(*twins[rows:])
    for job in twins:
        job.quirk = NO_ID

    for edit in range(5):
        rig.run("scan")
        rig.wait(days=10)
        for job in twins:
            job.description = f"<p>Edit {edit}.</p>"

    assert len(watched.ids("expired")) == expired
    assert len(rig.jobs()) == 6 + rows


def play(rig, answers, address):
    """Each letter is a row, in lower case if it has no id. A, B and X share a title. The last answer lasts 40 days."""
    watched = rig.watch("ashby", 0, scan=False)
    titles = dict.fromkeys("ABX", "Data Intern") | dict(zip("CDEFG", OTHER_TITLES, strict=True))
    jobs = {key: watched.board.add(title, description=f"<p>Team {key}.</p>") for key, title in titles.items()}
    for key, job in jobs.items():
        job.extra = {"jobUrl": address.format(key), "applyUrl": None}
    for answer in answers:
        letters, *edit = answer if isinstance(answer, tuple) else [answer]
        watched.board.jobs = {jobs[letter.upper()].id: jobs[letter.upper()] for letter in letters}
        for letter in letters:
            jobs[letter.upper()].quirk = NO_ID if letter.islower() else ""
            if edit and letter.islower():
                jobs[letter.upper()].extra |= edit[0]
        watched.scan()
    watched.scan(times=2)
    soon = watched.ids("expired")
    for _ in range(4):
        rig.wait(days=10)
        rig.run("scan")
    return ["".join(key for key, job in jobs.items() if job.id in ids) for ids in (soon, watched.ids("expired"))]


@pytest.mark.parametrize("address", [OWN_ADDRESS, ONE_ADDRESS])
@pytest.mark.parametrize(
    ("answers", "closed"),
    [
        (["ABCDE", "aBCDE", "bCDE"], "A"),
        (["ABCDE", "aBCDE", "abCDE", "bCDE"], "A"),
        (["ABCDE", "aBCDE", "AbCDE"], ""),
        (["xBCDE", "xbCDE", "bCDE"], ""),
        (["xBCDE", ("xCDE", EDIT)], "B"),
        (["ACDE", "CDE", "xCDE"], "A"),
        (["ACDE", "xCDE"], "A"),
        (["ACDE", "aCDE", ("aCDE", {"isListed": False})], "A"),
    ],
    ids=str,
)
def test_rows_without_ids_keep_the_live_one_of_two_namesakes(rig, answers, closed, address):
    assert play(rig, answers, address)[-1] == closed


@pytest.mark.parametrize(
    ("answers", "closed"),
    [
        (["ABCDE", ("aCDE", EDIT)], "B"),
        (["ACDE", "aCDE", ("aCDE", {"title": "Data Intern (Summer 2027)"})], ""),
        (["ACDE", "CDE", ("aCDE", EDIT)], ""),
    ],
    ids=str,
)
def test_an_edited_row_without_an_id_is_known_by_its_address(rig, answers, closed):
    assert play(rig, answers, OWN_ADDRESS) == [closed, closed]


@pytest.mark.parametrize(
    "answers", [["CDE", ("Cde", {"title": "Unavailable", "jobUrl": None})], ["ACDEFG", "Acde"]], ids=str
)
def test_an_answer_that_is_mostly_rows_without_ids_strikes_nothing(rig, answers):
    assert play(rig, answers, OWN_ADDRESS)[0] == ""


def test_a_posting_whose_address_shows_another_job_waits_for_the_backstop(rig):
    assert play(rig, ["ACDE", ("aCDE", {"title": "Forklift Driver"})], OWN_ADDRESS) == ["", "A"]


def test_a_tiny_board_that_is_always_mostly_odd_still_loses_its_dead_job(rig):
    assert play(rig, ["CDefg", "Cefg"], OWN_ADDRESS)[0] == "D"


@pytest.mark.parametrize(
    ("quirks", "outcome"),
    [
        (["", NO_ID, "drops_rows"], ("committed", 1)),
        (["", NO_ID, NO_ID], ("committed", 1)),
        (["", "drops_rows", "drops_rows"], ("partial", 0)),
        ([NO_ID, NO_ID], ("partial", 0)),
        (["", *[NO_ID] * 9], ("partial", 0)),
    ],
    ids=str,
)
def test_two_odd_rows_do_not_stop_a_tiny_board_from_publishing(rig, quirks, outcome):
    watched = rig.watch("greenhouse", len(quirks), scan=False)
    for job, quirk in zip(watched.board.live, quirks, strict=True):
        job.quirk = quirk

    scan = watched.scan()

    assert (scan.state, scan.new) == outcome


def test_staff_can_list_the_boards_that_are_always_short(rig):
    short = watch_with(rig, "oracle", "drops_rows", 30)
    rig.watch("jsonld", 2).scan(times=3)
    rig.watch("lever", 2).scan(times=3)
    admin = logged_in("viewer")

    def listed():
        return list(admin.get("/admin/sources/source/?trouble=short").context["cl"].result_list)

    assert listed() == []
    short.scan(times=2)
    assert listed() == [short.source]
    assert rig.text("status").count("Always short. 30 postings were announced, and 29 rows held 29 ids.") == 1
    odd_job(short, "drops_rows").quirk = ""
    short.scan()
    assert listed() == []
