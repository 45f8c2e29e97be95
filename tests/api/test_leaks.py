"""Nothing private, and nothing withdrawn, shows on any public route."""

import pytest
from django.utils import timezone

from jobs.projector import project
from ladder.actions.on_sources import decide_policy
from ladder.simulator.catalog import ONE_EMPLOYER
from sources import policy
from sources.adapters import ADAPTERS
from sources.facts.description import private_tokens_of, public_html, public_label
from tests.admin.conftest import logged_in
from tests.api.routes import ALL_ROUTES, all_of, crawl, routes_of

DEADLINE = {"application_deadline": "2027-01-10"}
PLANTED = (
    "token _site link title bare www host mail image comment split department place req- reason signer note reviewer"
)


def decide(watched, rule):
    decide_policy([watched.source_id], rule, policy.Signing("tests", "They asked", timezone.now()))


def exports(rig):
    """Both files for job lists, with their closed jobs, from the command and from the admin."""
    staff = logged_in("viewer")
    texts = []
    for form in ("markdown", "listings"):
        texts.append(rig.text("export", "--format", form, "--closed", 7))
        texts.append(staff.post("/admin/jobs/searchdocument/", {"format": form, "closed": 7}).content.decode())
    return "".join(texts)


def plant(rig, vendor, number):
    token = "zqtoken/wd5/Zq_Site" if vendor == "workday" else "zqtoken"
    watched = rig.watch(vendor, token=token, company=f"Acme {number}", employer=f"Acme {number}")
    token = watched.source.token
    for posting_id in (f"98765432{number}", f"98765433{number}"):
        description = (
            '<p><a href="https://zqlink.example/a" title="zqtitle">Apply</a> at https://zqbare.example/b,'
            " www.zqwww.example,"
            ' zqhost.com/jobs or zqmail@example.com.<img src="https://zqimage.example/i"><!-- zqcomment -->'
            f" https://<b>zqsplit</b>.example/c. Quote {posting_id}, <i>9876</i>{posting_id[4:]} and {token}.</p>"
        )
        watched.board.add(
            f"Data Intern {posting_id[-2]} ({posting_id}) {token} https://zqtitle.example",
            id=posting_id,
            description=description + (" ZQREQ-7741" if vendor == "greenhouse" else ""),
            department=f"Data {posting_id} zqdepartment.com",
            location=f"Toronto, ON {token} www.zqplace.example",
            extra={"requisition_id": "ZQREQ-7741", **DEADLINE} if vendor == "greenhouse" else {},
        )
    watched.scan()
    rig.run("policy", "renew", watched.name, "--reason", "zqreason", "--by", "zqsigner")
    return watched


def test_marks_planted_all_through_the_input_show_only_in_the_redirect(rig, client):
    boards = [plant(rig, vendor, number) for number, vendor in enumerate(ADAPTERS)]
    ids = [[watched.public_id(job) for job in watched.board.live] for watched in boards]
    signed = ("--note", "zqnote", "--by", "zqreviewer")
    rig.run("job", "merge", *ids[1], *signed)
    rig.run("job", "set", ids[2][0], "work_mode", "remote", *signed)
    boards[3].take_down(1)
    boards[3].scan(times=3)

    responses = crawl(client, [f"/jobs/{public_id}/" for pair in ids for public_id in pair])

    assert routes_of(responses) == ALL_ROUTES
    assert {response.status_code for response in responses.values()} == {200, 301, 302, 404, 410}
    redirects = [response for response in responses.values() if response.status_code == 302]
    assert len(redirects) == 2 * len(ADAPTERS) - 2
    for response in redirects:
        assert "9876543" in response["Location"]
        del response["Location"]
    vendors = ADAPTERS.keys() - ONE_EMPLOYER  # Those are the names of employers, and no secret.
    # In full, because a cursor can hold any two letters.
    private_tokens = (*(f"zq{word}" for word in PLANTED.split()), "9876543", "9876</i>", "sha256", "strike", *vendors)
    leaks = [
        (address, mark) for address, one in responses.items() for mark in private_tokens if mark in all_of(one).lower()
    ]
    assert leaks == []
    assert [mark for mark in ("zqtoken", "987654320", "zqbare", "ZQREQ-7741") if rig.jobs(q=mark)] == []
    assert "zq" not in rig.text("export").lower()
    exported = exports(rig)
    assert exported.count("Data Intern") == 4 * (2 * len(boards) - 1)
    assert [mark for mark in private_tokens if mark in exported.lower()] == []
    assert "Data Intern" in responses["/embed/"].content.decode()


@pytest.mark.parametrize("ending", ["revoked", "lapsed"])
def test_a_withdrawn_source_leaves_every_route_at_once_and_a_merged_job_returns_without_it(rig, client, ending):
    going, staying, only = rig.watch(company="Acme"), rig.watch("lever", company="Acme"), rig.watch(company="Gone Ltd")
    own = only.board.add("Gone Intern", location="Oslo, Norway", extra=DEADLINE)
    first = going.board.add("Gone Title Intern", location="Oslo, Norway", description="<p>Gone</p>", extra=DEADLINE)
    second = staying.board.add("Kept Intern", location="Leeds, UK", description="<p>Kept words</p>")
    for watched in (going, staying, only):
        watched.scan()
    merged = going.public_id(first)
    rig.run("job", "merge", merged, staying.public_id(second))
    before = crawl(client)
    assert routes_of(before) == ALL_ROUTES
    if ending == "revoked":
        decide(going, policy.revoke)
        decide(only, policy.revoke)
    else:
        rig.wait(days=364)
        decide(staying, policy.renew)
        rig.wait(days=2)

    for address, response in crawl(client, before).items():
        ids = () if "changes" in address else (merged, only.public_id(own))
        assert [mark for mark in ("Gone", "gone-ltd", "Oslo", "Norway", *ids) if mark in all_of(response)] == [], (
            address
        )
        assert response.status_code != 302
    assert "Gone" not in exports(rig)
    project()

    job = rig.detail(merged).json()
    assert (job["title"], job["deadline"], job["description_html"]) == ("Kept Intern", None, "<p>Kept words</p>")
    assert staying.board.token in client.get(job["apply_url"])["Location"]
    assert [address for address, one in crawl(client, before).items() if "Gone" in all_of(one)] == []
    assert (rig.titles(q="gone"), rig.titles(city="oslo"), rig.titles(q="kept")) == ([], [], ["Kept Intern"])


def test_a_description_is_searchable_only_while_it_may_be_shown(rig):
    watched = rig.watch()
    watched.board.add("Data Intern", description="<p>Haskell</p>")
    watched.scan()

    def found():
        return [len(rig.jobs(q=words)) for words in ("data haskell", "-haskell", "data")]

    assert found() == [1, 0, 1]
    decide(watched, policy.approve(policy.ALLOWED))
    assert found() == [0, 1, 1]
    project()
    assert found() == [0, 1, 1]
    decide(watched, policy.approve())
    project()
    assert found() == [1, 0, 1]


@pytest.mark.parametrize(
    ("posting_id", "requisition", "token", "title", "shown"),
    [
        ("1", "R-1234", "acme", "Acme Intern (Req R-1234)", "Acme Intern"),
        ("1", "JR1234", "acme", "JR1234 - Intern", "Intern"),
        ("1", "JR1234", "acme", "Intern_jr1234, JR12345", "Intern_ , JR12345"),
        ("4012345", "", "acme", "Intern - 4012345 - Summer", "Intern - Summer"),
        ("2027", "2027", "acme", "Summer 2027 Intern", "Summer 2027 Intern"),
        ("1", "Summer 2027", "acme", "Summer 2027 Intern", "Summer 2027 Intern"),
        ("42", "", "acme", "Intern for 42 weeks (Job ID: 42)", "Intern for 42 weeks"),
        ("50000", "", "acme", "Intern, $50000", "Intern, $50000"),
        ("1", "Evergreen", "acme", "Evergreen Intern", "Evergreen Intern"),
        ("1", "", "acme-labs", "acme-labs Intern", "acme-labs Intern"),
        ("1", "", "acmejobs2", "Intern | AcmeJobs2", "Intern"),
        ("1", "", "square", "Square Intern", "Square Intern"),
        ("1", "", "acme/wd5/University", "University Intern", "University Intern"),
        ("1", "", "acme/wd5/Early_Talent", "Intern [Early_Talent]", "Intern"),
    ],
)
def test_an_id_leaves_a_title_and_the_employers_words_stay(posting_id, requisition, token, title, shown):
    assert (
        public_label(title, sorted(private_tokens_of(posting_id, [requisition], token, ["Acme Labs, Inc."]))) == shown
    )


def test_removing_a_mark_keeps_the_markup_whole():
    private_tokens = sorted(private_tokens_of("77", ["R&D-123"], "strong", ["Acme"]))

    shown = public_html("<p><strong>Job ID:</strong> 77 of 77, strong R&D-123</p>", private_tokens)

    assert shown == "<p><strong>Job ID:</strong> [id removed] of 77, [id removed] [id removed]</p>"
