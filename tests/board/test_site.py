"""The operator's name, looks and contact, and the list that other sites may frame."""

import base64
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from api import colours
from api.site_settings import site_settings
from api.site_values import read_origins
from jobs.scope import stored_scope
from sources.errors import Refusal
from tests.admin.conftest import MARKUP, logged_in
from tests.api.routes import crawl

# One transparent pixel.
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
SVG = b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
SETTINGS = "/admin/api/sitesettings/"


def test_the_name_and_the_contact_are_on_every_page_and_in_the_feeds(rig, client):
    rig.watch(jobs=1)
    rig.run("site", "set", "name", f"Maple Careers {MARKUP}")
    rig.run("site", "set", "tagline", "Co-ops in Canada")
    rig.run("site", "set", "contact", "Career Office <jobs@example.edu>")
    rig.run("site", "set", "about", f"## Who\n\n[Us](https://example.edu) [bad](javascript:alert(1)) {MARKUP}")

    texts = {address: one.content.decode() for address, one in crawl(client).items() if one.status_code == 200}

    pages = {address: text for address, text in texts.items() if "<footer" in text}
    assert len(pages) > 4
    assert [address for address, text in pages.items() if "Maple Careers" not in text] == []
    assert [address for address, text in pages.items() if 'href="mailto:jobs@example.edu"' not in text] == []
    assert [address for address, text in pages.items() if "Ladder" in text or MARKUP in text] == []
    assert "Co-ops in Canada" in texts["/"]
    assert "Maple Careers" in texts["/feeds/deadlines.ics"]
    for words in ("Maple Careers", "Co-ops in Canada", "jobs@example.edu"):
        assert words in texts["/feeds/jobs.atom"]
    assert '<a href="https://example.edu">Us</a>' in texts["/about/"]
    assert 'href="javascript' not in texts["/about/"]


def test_an_empty_value_restores_the_default(rig):
    defaults = rig.run("site", "show")
    given = {"name": "Maple", "colour": "navy", "embed_origins": "example.edu", "scope": "country=CA"}
    for name, value in given.items():
        rig.run("site", "set", name, value)
    changed = rig.run("site", "show")
    for name in given:
        rig.run("site", "set", name, "")

    assert changed == defaults | given | {"colour": "#000080", "embed_origins": ["https://example.edu"]}
    assert rig.run("site", "show") == defaults


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("name", "x" * 81, "at most 80"),
        ("colour", "red; background: url(x)", "no solid colour"),
        ("colour", "transparent", "no solid colour"),
        ("logo", "http://example.edu/logo.png", "https address"),
        ("logo", "missing.png", "Cannot read"),
        ("logo", __file__, "must be a PNG"),
        ("embed_origins", "*", "no origin"),
        ("embed_origins", "https://*.github.io", "Anyone can have"),
        ("embed_origins", "https://a.example;script-src", "no origin"),
        ("embed_origins", "ftp://a.example", "no origin"),
        ("embed_origins", "https://a.example:x", "no origin"),
    ],
)
def test_a_wrong_value_is_refused_and_changes_nothing(rig, name, value, words):
    before = rig.run("site", "show")

    with pytest.raises(Refusal, match=words):
        rig.run("site", "set", name, value)

    assert rig.run("site", "show") == before


def test_origins_are_read_as_people_paste_them():
    typed = "HTTPS://Careers.Example.edu:443/jobs/?a=1,\n*.example.edu  http://localhost:8080 bücher.example"

    assert read_origins(typed)["embed_origins"] == [
        "https://careers.example.edu",
        "https://*.example.edu",
        "http://localhost:8080",
        "https://xn--bcher-kva.example",
    ]


@pytest.mark.parametrize(("content", "media_type"), [(PNG, "image/png"), (SVG, "image/svg+xml")])
def test_a_logo_is_stored_and_served_where_it_can_run_no_script(rig, client, tmp_path, content, media_type):
    (tmp_path / "logo").write_bytes(content)
    address = rig.run("site", "set", "logo", tmp_path / "logo")["logo"]

    response = client.get(address)

    assert f'src="{address}"' in client.get("/").content.decode()
    assert response.content == content
    assert response["Content-Type"] == media_type
    assert "sandbox" in response["Content-Security-Policy"]


def test_a_logo_on_another_site_is_let_in_by_the_content_policy(rig, client):
    rig.run("site", "set", "logo", "https://cdn.example.edu/a logo.png")

    for response in map(client.get, ("/", "/embed/", "/no-such-page/")):
        policy = response.get("Content-Security-Policy", "img-src https://cdn.example.edu ")
        assert "img-src https://cdn.example.edu " in policy
        assert "https://cdn.example.edu/a%20logo.png" in response.content.decode()


def luminance(colour):
    """As WCAG 2 defines it."""
    parts = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*pair):
    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("colour", ["#ffff00", "#ffffff", "#000000", "#0000ff", "#808080", "#ff0000"])
@pytest.mark.parametrize("backgrounds", [colours.LIGHT, colours.DARK])
def test_any_colour_gives_an_accent_that_can_be_read(colour, backgrounds):
    shades = colours.shades(colour, backgrounds)

    assert min(contrast(shades.accent, background) for background in (*backgrounds, shades.tint)) >= 4.5


def test_a_readable_colour_is_used_as_it_is_against_the_stylesheets_own_backgrounds(rig, client):
    css = (Path(__file__).parents[2] / "ladder/static/ladder/site.css").read_text()
    light, dark = zip(*(re.findall(rf"--{name}: (#\w+)", css) for name in ("page", "card", "soft")), strict=True)
    rig.run("site", "set", "colour", "1D4ED8")

    [address] = re.findall(r'href="(/colours[^"]*)"', client.get("/").content.decode())

    assert "--accent: #1d4ed8" in client.get(address).content.decode()
    assert tuple(map(colours.read_colour, light)) == colours.LIGHT
    assert tuple(map(colours.read_colour, dark)) == colours.DARK


def framed_by(response):
    policy = re.search(r"frame-ancestors ([^;]*)", response.get("Content-Security-Policy", ""))
    return policy[1] if policy and "X-Frame-Options" not in response else response["X-Frame-Options"]


def test_only_the_embedded_list_can_be_framed_and_only_by_the_named_origins(rig, client):
    rig.watch(jobs=1)
    assert framed_by(client.get("/embed/")) == "DENY"
    rig.run("site", "set", "embed_origins", "https://a.example, b.example")

    framing = {address: framed_by(response) for address, response in crawl(client, ["/admin/login/"]).items()}

    assert framing.pop("/embed/") == "https://a.example https://b.example"
    assert set(framing.values()) == {"DENY"}


def test_the_embedded_list_pages_through_any_search(rig, client):
    watched = rig.watch()
    for title in ("Data Intern", "Design Intern", "Senior Engineer"):
        watched.board.add(title)
    watched.board.add("Far Intern", location="Oslo, Norway")
    watched.scan()

    first = client.get("/embed/?country=CA&page_size=1")
    second = client.get(f"/embed/?{first.context['next_query']}")
    wrong = client.get("/embed/?country=XX")

    titles = [job.facts.title for page in (first, second) for job in page.context["jobs"]]
    assert sorted(titles) == ["Data Intern", "Design Intern"]
    assert not second.context["next_query"]
    assert not first.cookies
    assert wrong.status_code == 400
    assert "no ISO country code" in wrong.content.decode()


def test_the_admin_stores_only_what_was_edited_and_nothing_if_a_field_is_wrong(rig):
    operator = logged_in("operator")
    page = {"name": "Ladder", "initial-name": "Ladder", "tagline": "Ours", "initial-tagline": ""}
    rig.run("site", "set", "name", "A colleague's")

    refused = operator.post(SETTINGS, page | {"colour": "greenish"})
    assert list(refused.context["form"].errors) == ["colour"]
    assert site_settings().tagline == ""
    saved = operator.post(SETTINGS, page | {"logo_file": SimpleUploadedFile("logo.png", PNG)}, follow=True)

    assert "Saved: tagline, logo." in saved.content.decode()
    assert site_settings().name == "A colleague's"
    operator.post(SETTINGS, {"remove_logo": "on"})
    assert site_settings().logo == ""


def test_the_admin_shows_a_scopes_effect_before_it_sets_it(rig):
    watched = rig.watch(jobs=2)
    watched.board.add("Data Intern")
    watched.scan()
    operator = logged_in("operator")

    wrong = operator.post(f"{SETTINGS}scope/", {"scope": "level=x", "confirmed": "1"})
    asked = operator.post(f"{SETTINGS}scope/", {"scope": "level=internship"})
    assert "Nothing was changed" in wrong.content.decode()
    assert "2 open jobs will leave the public site, and 1 will stay." in asked.content.decode()
    assert len(rig.jobs()) == 3
    done = operator.post(f"{SETTINGS}scope/", {"scope": "level=internship", "confirmed": "1"}, follow=True)

    assert "2 open jobs left the public site, and 0 appeared." in done.content.decode()
    assert rig.titles() == ["Data Intern"]


def test_only_an_operator_can_change_the_site(rig):
    reviewer = logged_in("reviewer")

    assert reviewer.get(SETTINGS).status_code == 200
    assert reviewer.post(SETTINGS, {"name": "Mine"}).status_code == 403
    assert reviewer.post(f"{SETTINGS}scope/", {"scope": "country=CA", "confirmed": "1"}).status_code == 403
    assert stored_scope().query == ""
