"""A README's tables, and listings.json."""

import io
import json
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from api.exports.markdown import escaped, link
from sources.errors import Refusal
from sources.source_list.jobs import read_job_list
from sources.source_list.table import Columns
from tests.admin.conftest import logged_in

SITE = "https://jobs.example.org"
START, END = b"<!-- ladder:start -->", b"<!-- ladder:end -->"
EXPORTS = "/admin/jobs/searchdocument/"


def rendered(markdown):
    return LexborHTMLParser(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


def tables_of(markdown):
    page = rendered(markdown)
    return {
        heading.text(): [[cell.text() for cell in row.css("td")] for row in table.css("tbody tr")]
        for heading, table in zip(page.css("h2"), page.css("table"), strict=True)
    }


def roles_in(markdown):
    return [row[1] for rows in tables_of(markdown).values() for row in rows]


def posted(month, day):
    return datetime(2027 if month == 1 else 2026, month, day, 8, tzinfo=UTC)


@pytest.fixture
def watched(rig, settings):
    settings.LADDER_PUBLIC_URL = SITE
    watched = rig.watch(company="Acme")
    jobs = [
        ("Backend Software Intern", posted(10, 1), "Austin, TX", {"sponsorship": "citizens_only"}),
        ("Frontend Software Intern", posted(1, 1), "Toronto, ON", {"sponsorship": "not_offered"}),
        ("Machine Learning Intern", posted(1, 4), "Toronto, ON", {"sponsorship": "citizens_only", "degrees": "phd"}),
    ]
    added = [watched.board.add(title, posted_at=day, location=place) for title, day, place, _ in jobs]
    watched.scan()
    for job, (*_, facts) in zip(added, jobs, strict=True):
        for name, value in facts.items():
            rig.run("job", "set", watched.public_id(job), name, value)
    return watched


def markdown(rig, *options):
    return rig.text("export", "--format", "markdown", *options)


def test_tables_are_by_category_and_newest_first_with_ages_and_marks(rig, watched):
    text = markdown(rig)

    assert tables_of(text) == {
        "Software": [
            ["Acme", "Frontend Software Intern 🛂", "Toronto, ON", "Apply", "3d"],
            ["↳", "Backend Software Intern 🇺🇸", "Austin, TX", "Apply", "3mo"],
        ],
        "Data and AI": [["Acme", "Machine Learning Intern 🪪 🎓", "Toronto, ON", "Apply", "0d"]],
    }
    assert {one.attributes["href"] for one in rendered(text).css("td a")} == {job["apply_url"] for job in rig.jobs()}
    assert "[Data and AI](#data-and-ai) (1)" in text
    assert roles_in(markdown(rig, "country=US")) == ["Backend Software Intern 🇺🇸"]


@pytest.mark.parametrize("form", ["markdown", "listings"])
def test_the_bytes_stay_the_same_until_a_job_changes(rig, watched, form):
    before = rig.text("export", "--format", form)
    rig.wait(days=5)
    watched.scan()
    assert rig.text("export", "--format", form) == before

    watched.take_down(1)
    watched.scan(times=3)

    after = rig.text("export", "--format", form)
    assert "Backend" not in after
    assert ("| 8d |" in after) == (form == "markdown")


def test_a_job_in_doubt_is_marked_until_the_doubt_ends(rig, watched):
    rig.run("job", "set", watched.public_id(watched.board.live[0]), "deadline", "2027-01-05")
    rig.wait(days=3)
    unseen = markdown(rig)
    watched.scan()
    seen_again = markdown(rig)

    assert [role.count("❓") for role in roles_in(unseen)] == [1, 1, 1]
    assert "❓ May have closed · ⌛ Past its deadline" in unseen
    assert "❓" not in seen_again
    assert [role for role in roles_in(seen_again) if "⌛" in role] == ["Backend Software Intern 🇺🇸 ⌛"]


def test_closed_jobs_are_shown_when_asked_for_and_only_while_recent_and_publishable(rig, watched):
    watched.take_down(1)
    watched.scan(times=3)
    rig.wait(days=3)

    assert tables_of(markdown(rig, "--closed", 7))["Software"][1][1:4] == [
        "Backend Software Intern 🇺🇸",
        "Austin, TX",
        "🔒",
    ]
    listings = json.loads(rig.text("export", "--format", "listings", "--closed", 7))
    assert [listing["active"] for listing in listings] == [True, True, False]
    assert "Backend" not in markdown(rig, "--closed", 2)
    assert "Backend" not in markdown(rig, "--closed", 7, "country=CA")
    rig.run("policy", "revoke", watched.name, "--reason", "They asked")
    assert "Intern" not in markdown(rig, "--closed", 7)


def test_listings_have_the_fields_and_words_of_the_popular_lists(rig, watched):
    learning, frontend, backend = json.loads(rig.text("export", "--format", "listings"))
    [job] = rig.jobs(q="backend")

    assert backend == {
        "id": job["id"],
        "source": "Ladder",
        "company_name": "Acme",
        "company_url": f"{SITE}/companies/acme/",
        "title": "Backend Software Intern",
        "url": job["apply_url"],
        "locations": ["Austin, TX"],
        "terms": [],
        "degrees": [],
        "category": "Software",
        "sponsorship": "U.S. Citizenship is Required",
        "active": True,
        "is_visible": True,
        "date_posted": posted(10, 1).timestamp(),
        "date_updated": pytest.approx(datetime(2027, 1, 4, 9, tzinfo=UTC).timestamp(), abs=600),
    }
    assert frontend["sponsorship"] == learning["sponsorship"] == "Does Not Offer Sponsorship"
    assert learning["category"] == "AI/ML/Data"
    assert json.loads(rig.text("export", "--format", "listings", "country=DE")) == []


@pytest.mark.parametrize("form", ["markdown", "listings"])
def test_the_employers_address_needs_the_option_and_the_permission_and_is_not_in_the_admin(rig, watched, form):
    token = watched.board.token
    asked = {"format": form, "employer_links": "on", "to_employers": "on"}

    assert token not in rig.text("export", "--format", form)
    assert logged_in("operator").post(EXPORTS, asked).content.decode() == rig.text("export", "--format", form)
    assert rig.text("export", "--format", form, "--employer-links").count(token) == 3
    rig.run("policy", "approve", watched.name, "--no-apply", "--reason", "Their terms")
    withheld = rig.text("export", "--format", form, "--employer-links")
    assert token not in withheld
    assert "/apply/" not in withheld
    assert rig.jobs()[0]["url"] in withheld


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_readme_changes_only_between_its_markers_and_only_when_the_jobs_do(rig, watched, tmp_path, line_end):
    before = line_end.join([b"\xef\xbb\xbf# Caf\xe9 with `" + START + b"`", START + b" ", b""])
    after = line_end.join([END, b"Thanks"])
    readme = tmp_path / "README.md"
    readme.write_bytes(before + b"old rows" + line_end + after)
    readme.chmod(0o640)

    assert rig.run("export", "--format", "markdown", "--readme", readme)["changed"]
    assert not rig.run("export", "--readme", readme)["changed"]

    tables = markdown(rig).encode().replace(b"\n", line_end)
    assert readme.read_bytes() == before + line_end + tables + line_end + after
    assert readme.stat().st_mode & 0o777 == 0o640
    assert list(tmp_path.iterdir()) == [readme]
    upload = SimpleUploadedFile("README.md", before + after)
    assert logged_in("viewer").post(EXPORTS, {"format": "markdown", "readme": upload}).content == readme.read_bytes()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (START + b"\n", "no line that holds just <!-- ladder:end"),
        (END + b"\n" + START, "must come before"),
        (b"\n".join([START, END, START]), "2 lines"),
        (b"\n".join([START, END]).decode().encode("utf-16"), "not UTF-8"),
        (b"\n".join([START, END, b"x" * 500_000]), "No table fits"),
    ],
    ids=["no end", "reversed", "twice", "UTF-16", "full"],
)
def test_a_readme_that_cannot_take_the_tables_is_left_alone(rig, tmp_path, content, words):
    readme = tmp_path / "README.md"
    readme.write_bytes(content)

    with pytest.raises(Refusal, match=words):
        rig.run("export", "--readme", readme)

    assert readme.read_bytes() == content


def test_the_oldest_rows_make_way_so_that_the_whole_readme_fits(rig, watched, tmp_path):
    readme = tmp_path / "README.md"
    readme.write_text(f"{'é' * 500}\nBEGIN\nSTOP\n")
    export = ("export", "--readme", readme, "--markers", "BEGIN", "STOP")
    rig.run(*export)
    whole = readme.stat().st_size
    assert not rig.run(*export, "--max-bytes", whole)["changed"]

    rig.run(*export, "--max-bytes", whole - 1)

    assert readme.stat().st_size < whole
    assert roles_in(readme.read_text()) == ["Frontend Software Intern 🛂", "Machine Learning Intern 🪪 🎓"]
    assert "the site has the other 1." in readme.read_text()
    assert "leaves out 1 job" in rig.stderr


@pytest.mark.parametrize(
    "words",
    [
        "C++ | C# \\| **bold** _x_ ~~y~~ `z` $a$ \\",
        "<img src=x> <!-- ladder:end --> &lt; &#60; R&D",
        "[a](https://evil.example) ![b](c) www.evil.example a@evil.example @team :smile:",
    ],
)
def test_an_employers_text_stays_text_in_one_cell(words):
    table = f"| a | b |\n|---|---|\n| {escaped(words)} | last |"

    cell, last = rendered(table).css("td")

    assert cell.text() == words
    assert {child.html for child in cell.iter()} <= {"<span></span>"}
    assert last.text() == "last"
    assert [start for start in ("www.", "://", "@e", "@t", ":smile:") if start in cell.html] == []


def test_an_employers_address_cannot_end_its_link():
    address = "https://example.com/a(1)|b c?x=1&copy;=<2>\\"

    [found] = rendered(f"| a |\n|---|\n| {link('Apply', address)} |").css("td a")

    assert found.attributes["href"] == "https://example.com/a%281%29%7Cb%20c?x=1&copy;=%3C2%3E%5C"


@pytest.mark.parametrize("form", ["markdown", "listings"])
def test_an_export_can_be_read_back_as_a_list_of_jobs(rig, watched, form):
    watched.board.add("C++ | R&D Intern: *Tools* @Home", description="<p>Apply by January 5, 2027.</p>")
    watched.scan()
    rig.wait(days=3)  # For the marks of doubt.
    exported = rig.text("export", "--format", form)

    rows = read_job_list(io.BytesIO(exported.encode()), Columns())

    read = {(row.details.company, row.details.title, row.details.url) for row in rows}
    assert read == {(job["company"]["name"], job["title"], job["apply_url"]) for job in rig.jobs()}
