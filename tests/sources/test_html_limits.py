"""Synthetic HTML that would cost a parser minutes or gigabytes."""

import json
import subprocess
import sys

import pytest

from sources.adapters import documents, schema_org
from sources.adapters.types import Incomplete, Posting
from sources.facts.description import public_html
from sources.facts.sanitising import CLEANER, MAX_PLAIN_TEXT, why_plain
from sources.html_limits import DESCRIPTION, bounded


def each(template, count):
    return "".join(template.replace("N", str(number)) for number in range(count))


# Each is just inside the limit on tags, so that another limit has to stop it.
OPEN_FORMATTING = {
    "plainly": each("<p><b x=N>", 200) + "<p>x" * 4000,
    "closed in a comment": each("<p><b x=N><!--</b>-->", 200) + "<p>x" * 4000,
    "closed in an attribute": each('<p><b x=N><br y="></b>">', 200) + "<p>x" * 4000,
    "closed in a title": each("<p><b x=N><title></b></title>", 200) + "<p>x" * 4000,
    "closed in a table": each("<div><b x=N><table></b></table></div>", 400) + "<p>x" * 2000,
    "closed by a span": each("<span><b x=N></span>", 800) + "<span>x</span>" * 1000,
    "with many attributes": "<p><b" + each(" aN", 250) + ">" + "<p>x" * 4000,
}
PAST_A_LIMIT = {
    "250,000 characters": "word " * 60_000,
    "100,000 characters of text": "word " * 21_000,
    "10,000 entities and signs": "\xa0&" * 9000,
    "5,000 tags": "<p>x</p>" * 3000,
    "256 levels of nested tags": "<div>" * 300,
    "256 attributes on one tag": "<p" + each(" aN", 5000) + ">",
}
UNDER_CAPS = """
import json, resource, sys
from sources.adapters import documents
from sources.adapters.types import Incomplete
from sources.facts.description import public_html

resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20, 500 * 2**20))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
for html in json.load(sys.stdin):
    public_html(html)
    documents.links_and_scripts(html.encode())
    try:
        documents.page(html.encode())
    except Incomplete:
        pass
"""


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_description_past_a_limit_is_plain_text_and_says_why(limit):
    description = "<h1>Join <b>us</b> at acme.com</h1><script>code</script>1 &lt; 2<br>" + PAST_A_LIMIT[limit]

    assert public_html(description).startswith("<p>Join us at [address removed]</p><p>1 &lt; 2</p>")
    assert why_plain(description).endswith(f"because it has more than {limit}.")


@pytest.mark.parametrize("image", ['<img src="{}">', "<img src={}>", "<style>p {{background: url({})}}</style>"])
def test_a_large_inline_image_does_not_push_the_words_out(image):
    posting = Posting(description=image.format("data:image/png;base64," + "iVB+/\n" * 50_000) + "<p>Join us</p>")

    assert public_html(posting.description) == "<p>Join us</p>"
    assert why_plain(posting.description) == ""


def test_a_description_that_was_cut_before_its_first_word_is_said_to_be_empty():
    assert why_plain("<!--" + "x" * 300_000 + "-->Join us").startswith("Its description is empty, because")


def test_plain_text_has_a_limit_too():
    assert len(public_html("word " * 60_000)) == len("<p></p>") + MAX_PLAIN_TEXT


@pytest.mark.parametrize("way", OPEN_FORMATTING)
def test_formatting_that_a_parser_leaves_open_is_counted(way):
    assert why_plain(OPEN_FORMATTING[way]).endswith("leaves too many formatting tags open.")


@pytest.mark.parametrize(
    "description",
    [
        each('<p><strong data-at="N"><span>Pay</span><br></strong> 1 < 2 <a href="/N">x</a></p>', 500),
        "<ul>" + "<li><p>Never closed" * 1000,
        "<b><p>Bold round a paragraph</p></b><!-- <div> -->" * 500,
        "<div><span>Left open</div><svg><title/><path/></svg><style>a<b{}</style>" * 400,
    ],
    ids=range(4),
)
def test_long_or_sloppy_markup_is_sanitised_as_it_is(description):
    assert CLEANER.clean(bounded(description, DESCRIPTION)) == CLEANER.clean(description)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")
def test_no_html_needs_much_memory_or_time():
    documents = [
        *OPEN_FORMATTING.values(),
        each("<p><b x=N>", 6000),
        "<svg><style><p>" + each("<p><b x=N>", 6000),
        "<p><b" + each(" aN", 2500) + ">" + "<p>x" * 250,  # Too short to be checked.
        "<div>" * 100_000,
        "<select>" + "<option selected>" * 19_000,
        each("<html aN>", 19_000),
        "\xa0" * 240_000,
        '<p a="' * 50_000,
    ]

    done = subprocess.run(
        [sys.executable, "-c", UNDER_CAPS], input=json.dumps(documents), text=True, capture_output=True, timeout=120
    )

    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_page_past_a_limit_is_refused_in_any_encoding(encoding):
    with pytest.raises(Incomplete, match="The page has more than 256 levels of nested tags"):
        documents.page(("<div>" * 300).encode(encoding))


def test_a_tangled_page_still_gives_its_posting():
    job = {"@type": "JobPosting", "title": "Intern", "description": "<p>1 < 2</p>"}
    page = "<div>" * 100_000 + f'<script type="application/ld+json">{json.dumps(job)}</script>'

    assert schema_org.the_posting(page.encode()).description == "<p>1 < 2</p>"
