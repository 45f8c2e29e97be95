import io
import json

import pytest
from django.utils import timezone
from openpyxl import Workbook

from sources import source_list
from sources.company_names import employer_name
from sources.errors import Refusal
from sources.registry import Entry, add_sources
from sources.source_list import Columns, read_source_list

A, B = "https://jobs.lever.co/a", "https://jobs.lever.co/b"


def read(content, **columns):
    return read_source_list(io.BytesIO(content if isinstance(content, bytes) else content.encode()), Columns(**columns))


def workbook(*sheets, links=(), hidden=()):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell in links:
        sheet[cell].hyperlink = links[cell]
    for title in hidden:
        book[title].sheet_state = "hidden"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        f'url,company\n{A},"Café, Inc."\n{B},\n',
        f'\ufeffurl,company\r\n{A},"Café, Inc."\r\n{B}',
        f"Company;URL;notes\nCafé, Inc.;{A};x\n;{B};\n;;\n",
        f"Our boards\n\n url \t company\n{A}\tCafé, Inc.\n\n url \t company\n{B}\n",
        f'Link,Company Name:\n{A}\u200b,"Café, Inc."\n{B},\n',
        f'url,company,\n{A},"Café, Inc.",\n,,A note\n{B},,\n',
        f'url, company\r{A}, "Café, Inc."\r{B},,\r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content) == [Entry(A, "Café, Inc."), Entry(B, "")]


def test_a_plain_list_needs_no_header():
    assert read(f"# mine\n{A}\n\n {B}?a=1,2 \n") == [Entry(A), Entry(f"{B}?a=1,2")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lists no URLs"),
        ("url,company\n", "lists no URLs"),
        (f"site,company\n{A},Acme\n", "No column is headed 'url'"),
        (f"{A},Acme\n", "No column is headed 'url'"),
        (f"url,URL\n{A},{B}\n", "two 'url' columns"),
        (f"url,company\n{A},Acme, Inc.\n", "Row 2 has more cells"),
        (f'url,company\n{A},"Acme\n{B},Other\n', "unclosed quote"),
        (f"url,company\n{A},Café\n".encode("cp1252"), "not UTF-8"),
        (f"url\n{A}\n".encode("utf-16"), "not UTF-8"),
        (f"url\n{A}\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_safely_names_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_workbook_a_listings_file_and_named_columns_read_the_same():
    expected = [Entry(A, "Café, Inc."), Entry(B, "")]
    listings = [
        {"company_name": "Café, Inc.", "url": A, "company_url": "https://x.example"},
        {"url": B, "active": False},
    ]

    assert (
        read(workbook([["Notes"]], [["Our boards"], [], ["Company", "URL"], ["Café, Inc.", A], [None, B]])) == expected
    )
    assert read(json.dumps(listings)) == expected
    assert read(f"Link;Employer;url\n{A};Café, Inc.;x\n{B};;y", url="link", company="EMPLOYER") == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook([["url"], [A]], [["url"], [B]]), "each have a URL column"),
        (workbook([["site", "name"], [A, "Acme"]]), "No column is headed"),
        (b"PK\x03\x04 damaged", "not an xlsx workbook"),
        ('[{"url": ', "not valid JSON"),
        ('{"url": "x"}', "list of objects"),
    ],
    ids=range(5),
)
def test_an_ambiguous_or_damaged_file_names_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr(source_list, "MAX_BYTES", 10)

    with pytest.raises(Refusal, match="larger than"):
        read(f"url\n{A}\n")


@pytest.mark.parametrize("rest", ["jobs.lever.co/b,B,x\n", 'jobs.lever.co/b,B,"x"\n'])
def test_an_unclosed_quote_in_any_column_is_refused_by_its_line(rest):
    content = f'url,company,notes\njobs.lever.co/a,A,"big one\n{rest}'

    with pytest.raises(Refusal, match="line 2 has a stray or unclosed quote"):
        read_source_list(io.BytesIO(content.encode()))


def test_an_address_is_read_from_behind_its_label():
    rows = [["Company", "URL"], ["One", "Apply"], ["Two", f'=HYPERLINK("{B}", "Apply")']]

    assert read(workbook(rows, links={"A2": "https://one.example", "B2": A})) == [Entry(A, "One"), Entry(B, "Two")]


def test_an_address_that_was_typed_over_a_link_wins():
    assert read(workbook([["url"], [A]], links={"A2": B})) == [Entry(A)]


def test_a_note_beside_the_table_is_no_part_of_it():
    rows = [["url", "company"], [A, "One", None, "Checked in May"], [None, None, None, "Ask again"]]

    assert read(workbook(rows)) == [Entry(A, "One")]


def test_a_sheet_of_bare_addresses_needs_no_header():
    assert read(workbook([["Read me"]], [[None, A], [], [None, "Apply"]], links={"B3": B})) == [Entry(A), Entry(B)]


@pytest.mark.parametrize("other", [[["Link"], [B]], [[B]], [["Site", "Owner"], [B, "Two"]]])
def test_a_board_on_another_sheet_is_reported(db, other):
    added, left = add_sources(read(workbook([["url"], [A]], other)), timezone.now())

    assert added.result == "added"
    assert left.entry.url == B
    assert left.source is None
    assert left.problem.endswith(": It is on the sheet 'Sheet2', and only 'Sheet1' was read.")


@pytest.mark.parametrize(
    "placeholder",
    [
        *("N/A", "n.a.", "-", "—", "#N/A", "#REF!", "#NAME?", "?", "Unknown", "0", "Not specified", "not listed"),
        *("No name", "Unknown Company", "Company not found", "k.A.", "Loading...", "x", "Err:502", "Company"),
    ],
)
def test_a_placeholder_is_no_company(db, placeholder):
    additions = add_sources([Entry(A, placeholder), Entry(B, placeholder)], timezone.now())

    assert [addition.source.company.name for addition in additions] == ["A", "B"]


@pytest.mark.parametrize(
    ("names", "taken", "counts"),
    [
        (["Subsidiary", "", "", "", "Parent", "PARENT"], "Parent", "Parent (2), Subsidiary (1)"),
        (["Sub", "Sub", "Big Inc", "Big, Inc.", "Big Inc."], "Big Inc", "Big Inc (3), Sub (2)"),
        (["Subsidiary", "A"], "A", "A (1), Subsidiary (1)"),
    ],
)
def test_a_board_takes_its_commonest_name_and_the_disagreement_is_reported(db, names, taken, counts):
    entries = [Entry(f"{A}/{number}", name) for number, name in enumerate(names)]

    added = add_sources(entries, timezone.now())[0]

    assert added.source.company.name == taken
    assert added.disagreement == f"Its rows name 2 companies: {counts}. The board takes {taken}."


def test_a_long_import_still_shows_a_disagreement(rig, tmp_path):
    file = tmp_path / "boards.csv"
    file.write_text(f"url,company\n{A},Subsidiary\n" + "".join(f"{A}/{number},Parent\n" for number in range(60)))

    assert "Parent (60), Subsidiary (1)" in rig.text("import_sources", file)


def imported(content):
    return add_sources(read(content), timezone.now())


def test_a_repeated_url_counts_once_towards_a_name(db):
    added, *_ = imported("url,company\n" + f"{A}/1,Sub\n" * 3 + f"{A}/2,Parent\n{A}/3,Parent\n")

    assert added.source.company.name == "Parent"


@pytest.mark.parametrize("name", ["X", "Nokia", "Notion", "Unknown Worlds", "The Company Store"])
def test_a_name_that_is_like_a_placeholder_is_kept(name):
    assert employer_name(name) == name


@pytest.mark.parametrize(
    ("name", "tokens", "is_reported"),
    [
        ("Ask Finance", ["acme", "globex"], True),
        ("X", ["acme", "globex"], True),
        ("X", ["x", "acme"], False),
        ("Acme, Inc.", ["acme", "acme-labs", "joinacmeinc"], False),
        ("Holding", ["acme", "joinacme"], False),
    ],
)
def test_a_name_that_joins_unlike_boards_is_reported(db, name, tokens, is_reported):
    added, *_ = imported("url,company\n" + "".join(f'jobs.lever.co/{token},"{name}"\n' for token in tokens))

    assert ("look like different employers" in added.remark) == is_reported


def test_a_name_that_joins_a_board_of_an_earlier_import_is_reported(db):
    imported("url,company\njobs.lever.co/acme,Ask Finance\n")

    [added] = imported("url,company\njobs.lever.co/globex,Ask Finance\n")

    assert 'The name "Ask Finance" joins 2 boards' in added.remark


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (["Source: https://x.example"], "Row 3 (Source: https://x.example): Its company cell holds an address"),
        (["Two", f"{B}\n{B}2"], "Row 3 (Two): Its URL cell holds several addresses"),
        (["Two", f"{B}, {B}2"], "Row 3 (Two): Its URL cell holds several addresses"),
        (["Two", "=HYPERLINK(E4)"], "Row 3 (Two): Its URL cell is empty"),
        ([None, "see wiki"], "Row 3: This is not a web address."),
        ([None, None, None, "Two", B], "Row 3: It is in column 5, outside the list"),
        ([None, None, None, "Two", "two.example/careers"], "Row 3: It is in column 5, outside the list"),
        ([None, None, f"(see also {B}), thanks"], "Row 3: It is in column 3, outside the list"),
        ([None, None, B], "Row 3: It is in column 3, outside the list"),
    ],
)
def test_a_row_that_cannot_be_used_is_reported_and_the_rest_is_added(db, row, problem):
    added, left = imported(workbook([["Company", "URL", None, "Employer", "Link"], ["One", A, f"{A}/5"], row]))

    assert added.result == "added"
    assert left.problem.startswith(problem)


@pytest.mark.parametrize(
    ("rows", "remark"),
    [
        ([["Firm", "URL"], ["One", A], ["Two", B]], "Not used: 'firm'."),
        ([[A, None, "Check these monthly"], [B]], "That leaves out 1 cell, from row 1 on."),
    ],
)
def test_cells_that_may_be_companies_and_were_not_used_are_reported_once(db, rows, remark):
    first, second = imported(workbook(rows))

    assert remark in first.remark
    assert second.result == "added"
    assert second.remark == ""


def test_a_visible_sheet_comes_before_a_hidden_one():
    used, left = read(workbook([["url"], [B]], [["Link"], [A]], hidden=["Sheet1"]))

    assert used == Entry(A)
    assert left.problem == "It is on the sheet 'Sheet1', and only 'Sheet2' was read."
