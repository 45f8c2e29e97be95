"""Answers whose encoding only the HTTP header names."""

import gzip
import json
from dataclasses import replace

import pytest

from scans.replay import reading_of
from sources.adapters import ADAPTERS, charsets

TITLE = "Стажёр"


def in_cyrillic_code_page(board, call, answer):
    text = answer.body.decode().replace(json.dumps(TITLE)[1:-1], TITLE)
    return replace(answer, body=text.encode("cp1251"), headers={"Content-Type": "text/html; charset=windows-1251"})


@pytest.mark.parametrize("vendor", ["jobvite", "personio", "greenhouse"])
def test_a_list_is_read_in_the_headers_charset_then_and_later(rig, settings, monkeypatch, vendor):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch(vendor, etags=True)
    job = watched.board.add(TITLE)
    watched.break_with(in_cyrillic_code_page)

    scan = watched.scan()
    assert rig.titles() == [TITLE]
    assert TITLE.encode("cp1251") in scan.snapshots.get(purpose="list").body.content
    assert reading_of(scan).listed[job.id].title == TITLE

    monkeypatch.setattr(type(ADAPTERS[vendor]), "version", 99)
    assert reading_of(watched.scan()).listed[job.id].title == TITLE
    assert rig.run("replay", watched.name, "--apply")["differences"] == []
    assert rig.titles() == [TITLE]


def test_a_detail_page_is_read_in_the_headers_charset_then_and_later(rig, monkeypatch):
    watched = rig.watch("jobvite")
    job = watched.board.add("Intern", description=f"<p>{TITLE}</p>")
    watched.break_with(in_cyrillic_code_page)
    watched.scan()
    assert TITLE in rig.detail(watched.public_id(job)).json()["description_html"]

    monkeypatch.setattr(type(ADAPTERS["jobvite"]), "version", 99)
    watched.scan()

    assert len(rig.calls("detail")) == 1
    assert TITLE in rig.detail(watched.public_id(job)).json()["description_html"]
    assert rig.run("replay", watched.name)["differences"] == []


@pytest.mark.parametrize(
    ("body", "header", "charset"),
    [
        (b"caf\xe9", "text/html; charset=ISO-8859-1", "cp1252"),
        (b'<meta charset="utf-8">caf\xe9', "text/html; charset=latin1", "cp1252"),
        ("café".encode(), "text/html; charset=ISO-8859-1", ""),
        (b'<?xml version="1.0" encoding="koi8-r"?>\xe9', "text/xml; charset=ISO-8859-1", ""),
        (gzip.compress(b"cafe"), "text/xml; charset=ISO-8859-1", ""),
        (b"caf\xe9", "text/html; charset=punycode", ""),
        (b"caf\xe9", "text/html; charset=nonsense", ""),
        (b"caf\xe9", "", ""),
    ],
    ids=range(8),
)
def test_the_headers_charset_is_used_only_where_the_body_needs_it(body, header, charset):
    assert charsets.needed_for(body, header) == charset
