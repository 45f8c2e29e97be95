import pytest

from ladder.actions import following
from ladder.simulator.board import Answer
from ladder.workers.scheduler import Scheduler
from sources.models import Source
from tests.lists.conftest import LIST_URL, listing, serve

pytestmark = pytest.mark.usefixtures("sound")
BOTH = ("--approve", "Public boards.", "--publish-rows", "Its licence allows it.")


def board_row(rig, vendor, token, title):
    board = rig.simulator.add(vendor, token)
    board.add(title)
    return {"company_name": token.title(), "title": f"Retyped {title}", "url": rig.simulator.url(board)}


def next_day(rig):
    rig.wait(days=1, minutes=1)
    [duty] = [duty for duty in Scheduler().duties if duty.name == "Reading followed lists"]
    [read] = duty.do()
    rig.run("scan")
    return read


def test_an_empty_installation_and_one_followed_list_give_a_site_with_its_boards_jobs(rig):
    rows = [board_row(rig, "greenhouse", "alpha", "Data Intern"), board_row(rig, "lever", "beta", "Design Intern")]
    table = "| Company | Role | Application |\n|---|---|---|\n"
    table += "".join(
        f"| {row['company_name']} | {row['title']} | [Apply]({row['url']}) |\n" for row in [*rows, listing(1)]
    )
    serve(rig, table, "https://raw.githubusercontent.com/someone/internships/HEAD/README.md")
    assert not Source.objects.exists()

    rig.run("follow", "add", "https://github.com/someone/internships", "--approve", "Public boards.")
    rig.run("scan")

    page = rig.client.get("/").text
    assert "Data Intern" in page
    assert "Design Intern" in page
    assert rig.titles() == ["Data Intern", "Design Intern"]


def test_each_day_adds_new_boards_under_the_standing_approval_and_no_others(rig):
    known = board_row(rig, "lever", "undecided", "Known Intern")
    rig.run("add_source", known["url"])
    serve(rig, [known])
    rig.run("follow", "add", LIST_URL, "--approve", "Public boards.", "--by", "ops")
    serve(rig, [known, board_row(rig, "lever", "new", "New Intern"), board_row(rig, "lever", "new-internal", "Intern")])
    assert following.read_due_lists() == []

    next_day(rig)

    assert rig.titles() == ["New Intern"]
    assert {one.decided_by for one in Source.objects.get(token="new").decisions.all()} == {"ops"}


def test_without_an_approval_only_the_list_is_fetched_and_scan_reads_it_when_due(rig):
    serve(rig, [listing(1)])
    rig.run("follow", "add", LIST_URL)
    serve(rig, [listing(1), board_row(rig, "lever", "new", "New Intern")])
    rig.wait(hours=23, minutes=30)

    rig.run("scan")

    assert [source.name for source in Source.objects.all()] == ["lever:new"]
    assert {call.host for call in rig.simulator.calls} == {"lists.example"}
    assert rig.titles() == []


def test_own_rows_fill_in_for_boards_that_we_cannot_read_and_leave_with_the_list(rig):
    dead = {"company_name": "Gone", "title": "Unread Intern", "url": "https://jobs.lever.co/gone/1"}
    serve(rig, [listing(1), dead, board_row(rig, "lever", "beta", "Design Intern")])
    rig.run("follow", "add", LIST_URL, *BOTH)
    rig.run("scan")
    assert rig.titles() == ["Design Intern", "Intern 1"]

    next_day(rig)
    assert rig.titles() == ["Design Intern", "Intern 1", "Unread Intern"]
    assert Source.objects.get(key__startswith="gone@").occurrences.get().backfill

    rig.run("follow", "remove", LIST_URL)
    assert rig.titles() == ["Design Intern"]
    assert rig.run("follow", "list") == {"lists": []}


def test_a_row_hands_its_job_to_a_board_that_is_approved_later_and_respects_a_revocation(rig):
    board = rig.simulator.add("lever", "beta")
    row = {
        "company_name": "Beta",
        "title": "Intern",
        "url": f"https://jobs.lever.co/beta/{board.add('Data Intern').id}",
    }
    serve(rig, [row, board_row(rig, "lever", "gamma", "Intern")])
    rig.run("follow", "add", LIST_URL, "--publish-rows", "Its licence allows it.")
    [before] = rig.jobs(company="beta")

    rig.run("policy", "approve", "lever:beta", "--reason", "Public.")
    rig.run("policy", "revoke", "lever:gamma", "--reason", "They asked.")
    next_day(rig)
    next_day(rig)

    assert [(job["id"], job["title"]) for job in rig.jobs()] == [(before["id"], "Data Intern")]


def test_a_broken_or_shrunken_list_removes_nothing(rig):
    rows = [listing(number) for number in range(5)]
    serve(rig, rows)
    rig.run("follow", "add", LIST_URL, *BOTH)

    for content, status in [("", 500), ("", 404), ("[]", 200), ('[{"url": "htt', 200), ("<html>Log in.</html>", 200)]:
        serve(rig, content, status=status)
        assert next_day(rig).error
    serve(rig, rows[:2])
    assert next_day(rig).rows.held == 3
    assert len(rig.jobs()) == 5

    serve(rig, rows[:4])
    next_day(rig)
    rig.run("follow", "accept", LIST_URL)
    assert len(rig.jobs()) == 4


def test_robots_txt_is_obeyed_after_a_redirect_too(rig):
    rig.simulator.pages["short.example/x"] = Answer(302, headers={"Location": LIST_URL})
    rig.simulator.robots["lists.example"] = Answer(200, b"User-agent: *\nDisallow: /")
    serve(rig, [listing(1)])

    result = rig.run("follow", "add", "https://short.example/x", *BOTH)

    assert "robots.txt on lists.example forbids" in result["error"]
    assert rig.exit_code == 1
    assert "/listings.json" not in [call.path for call in rig.simulator.calls]


@pytest.mark.parametrize(
    ("kept", "held"),
    [(range(18), 2), ([*range(5), *range(9, 20)], 4), ([*range(5), *range(7, 20)], 0), ([20, 21, *range(18)], 0)],
    ids=["cut short", "a fifth is gone", "two were dropped", "new rows push old ones out"],
)
def test_a_list_that_is_cut_short_is_told_from_one_that_drops_jobs(rig, kept, held):
    serve(rig, [listing(number, company_name="Firm") for number in range(20)])
    rig.run("follow", "add", LIST_URL, *BOTH)
    serve(rig, [listing(number, company_name="Firm") for number in kept])

    read = rig.run("follow", "read", LIST_URL)

    assert (read["held"], read["jobs"]) == (held, len(kept) + held)


def test_a_standing_approval_finds_the_boards_behind_ids_and_asks_about_each_site_once(rig):
    for token in ("firm1", "firm2"):
        rig.simulator.add("greenhouse", token).add(f"Intern {token[-1]}", id="11")
    rig.run("add_source", "boards.greenhouse.io/firm2")  # It came another way, so it stays undecided.
    rows = [listing(firm, url=f"https://firm{firm}.example/?gh_jid={key}") for firm in (1, 2, 3) for key in (10, 11)]
    serve(rig, [*rows, listing(4, url="https://firm4.example/?gh_jid=11", active=False)])
    rig.run("follow", "add", LIST_URL)
    assert {call.host for call in rig.simulator.calls} == {"lists.example"}

    assert rig.run("follow", "add", LIST_URL, "--approve", "Public.")["boards_added"] == ["greenhouse:firm1"]

    assert "firm4.example" not in {call.host for call in rig.simulator.calls}
    rig.simulator.calls.clear()
    rig.run("follow", "read", LIST_URL)
    assert {call.host for call in rig.simulator.calls} == {"lists.example"}
    rig.run("scan")
    assert rig.titles() == ["Intern 1"]


def test_rows_of_a_readme_that_trade_their_links_for_locks_close_however_many_they_are(rig):
    def readme(open_rows):
        links = [f"https://firm.example/{number}" if number < open_rows else "🔒" for number in range(4)]
        return "Company | Role | Link\n-|-|-\n" + "".join(f"Firm | Intern {n} | {one}\n" for n, one in enumerate(links))

    serve(rig, readme(4))
    rig.run("follow", "add", LIST_URL, *BOTH)
    serve(rig, readme(1))

    assert rig.run("follow", "read", LIST_URL)["held"] == 0
    assert rig.titles() == ["Intern 0"]
