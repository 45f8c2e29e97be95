import pytest

from sources import source_list
from sources.errors import Refusal
from sources.registry import Entry
from sources.source_list import read_source_list

A, B = "https://jobs.lever.co/a", "https://jobs.lever.co/b"


def read(tmp_path, content):
    path = tmp_path / "boards.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_source_list(path)


@pytest.mark.parametrize(
    "content",
    [
        f'url,company\n{A},"Café, Inc."\n{B},\n',
        f'\ufeffurl,company\r\n{A},"Café, Inc."\r\n{B}',
        f"Company;URL;notes\nCafé, Inc.;{A};x\n;{B};\n;;\n",
        f"Our boards\n\n url \t company\n{A}\tCafé, Inc.\n\n url \t company\n{B}\n",
        f'url, company\r{A}, "Café, Inc."\r{B},,\r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [Entry(A, "Café, Inc."), Entry(B, "")]


def test_a_plain_list_needs_no_header(tmp_path):
    assert read(tmp_path, f"# mine\n{A}\n\n {B}?a=1,2 \n") == [Entry(A), Entry(f"{B}?a=1,2")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lists no URLs"),
        ("url,company\n", "lists no URLs"),
        (f"link,company\n{A},Acme\n", "No column is headed 'url'"),
        (f"{A},Acme\n", "No column is headed 'url'"),
        (f"url,URL\n{A},{B}\n", "two 'url' columns"),
        (f"url,company\n{A},Acme, Inc.\n", "Line 2 has more cells"),
        (f'url,company\n{A},"Acme\n{B},Other\n', "unclosed quote"),
        (f"url,company\n{A},Café\n".encode("cp1252"), "not UTF-8"),
        (f"url\n{A}\n".encode("utf-16"), "not UTF-8"),
        (f"url\n{A}\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_safely_names_the_cause(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, content)


def test_a_missing_or_oversized_file_is_refused(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="No such file"):
        read_source_list(tmp_path / "absent.csv")
    monkeypatch.setattr(source_list, "MAX_BYTES", 10)
    with pytest.raises(Refusal, match="larger than"):
        read(tmp_path, f"url\n{A}\n")
