"""Every list here is synthetic."""

import io
from datetime import UTC, date, datetime

import pytest

from sources.errors import Refusal
from sources.source_list import Columns, read_source_list
from sources.source_list.job_values import read_day, read_posted
from sources.source_list.jobs import read_job_list

MARKDOWN = """# A list

| Mark | Means |
|---|---|
| 🔒 | closed |

| Company | Role | Location | Application/Link |
| :--- | --- | --- | :-: |
| 🔥 **[A&amp;B](https://ab.example)** | Intern \\| Data 🛂 | Austin, TX</br>NYC | [Apply](https://jobs.lever.co/ab/1) |
| ↳ | Café Intern | Remote | https://ab.example/2 |
| Gone | Intern | Remote | 🔒 |
| Struck | ~~Intern~~ | Remote | [Apply](https://struck.example/1) |
"""
HTML = """<table><thead><tr><th>Company</th><th>Role</th><th>Location</th><th>Application</th></tr></thead>
<tr><td><a href="https://list.example/c">C</a></td><td>Intern</td>
<td><details><summary>2 locations</summary>Paris<br>Lyon</details></td>
<td><a href="https://list.example/p/1"><img alt="Ours"></a> <a href="https://jobs.lever.co/c/1?a=1&ref=x"><img></a></td>
</tr></table>"""


def jobs(content):
    return read_job_list(io.BytesIO(content.encode()), Columns())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_readmes_tables_name_boards_and_their_companies(line_end):
    entries = read_source_list(io.BytesIO(f"{MARKDOWN}\n{HTML}".replace("\n", line_end).encode()))

    assert [(entry.company, entry.url) for entry in entries] == [
        ("A&B", "https://jobs.lever.co/ab/1"),
        ("A&B", "https://ab.example/2"),
        ("Struck", "https://struck.example/1"),
        ("C", "https://jobs.lever.co/c/1?a=1&ref=x"),
    ]


def test_a_readmes_rows_are_jobs():
    first, _, locked, struck, folded = jobs(f"{MARKDOWN}\n{HTML}")

    assert first.details.title == "Intern | Data"
    assert first.details.locations == ("Austin, TX", "NYC")
    assert first.details.sponsorship == "This role does not offer visa sponsorship."
    assert (locked.is_closed, locked.closes) == (True, ("gone", "intern"))
    assert struck.is_closed
    assert folded.details.locations == ("Paris", "Lyon")


@pytest.mark.parametrize("written", ["Austin, TX +2", "**3 locations**Austin, TX"])
def test_a_count_of_places_is_no_part_of_a_place(written):
    [row] = jobs(f"Company | Role | Location | Link\n-|-|-|-\nA | Intern | {written} | https://a.example/1")

    assert row.details.locations == ("Austin, TX",)


def test_the_titles_may_be_the_links():
    [row] = jobs("Company | Position\n--- | ---\n[A](https://a.example) | [Intern](https://a.example/1)")

    assert row.url == "https://a.example/1"


def test_a_csv_may_hold_tables_and_a_row_for_each_place():
    head = "company,title,url,location,description,start date,end date\n"
    row = "A,Intern,a.example/1,{},<table></table> See jobs.lever.co/a,2027-06-01,2027-08-31\n"

    [job] = jobs(head + row.format("Paris") + row.format("Lyon"))

    assert job.details.locations == ("Paris", "Lyon")
    assert job.details.until is None


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("company,url\nA,a.example", "No column is headed 'title'"),
        ("title,url\nIntern,a.example", "No row names a company"),
        ("| Company | Link | Extra |\n|---|---|\n| A | a.example |", "as many cells"),
        ("<table>" + "<div>" * 300, "levels of nested tags"),
    ],
)
def test_a_file_that_is_no_list_of_jobs_is_refused_with_the_cause(content, words):
    with pytest.raises(Refusal, match=words):
        jobs(content)


@pytest.mark.parametrize(
    "written",
    [
        "2027-03-15",
        "2027-03-15 00:00:00",
        "15/03/2027",
        "3/15/27",
        "15.3.2027",
        "March 15th, 2027",
        "15-Mar-27",
        "46461",
    ],
)
def test_a_day_is_read_as_people_write_it(written):
    assert read_day(written, "deadline") == date(2027, 3, 15)


@pytest.mark.parametrize("written", ["1798761600", "1798761600000", "2027-01-01", "Jan 1, 2027"])
def test_a_posting_date_may_be_a_timestamp(written):
    assert read_posted(written) == datetime(2027, 1, 1, tzinfo=UTC)
