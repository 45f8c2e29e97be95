"""The quick ways through a long text give what reading all of it closely would."""

import html
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from jobs import words
from sources.adapters.documents import unescaped
from sources.facts import addresses

PIECES = (
    *("co", "Co", "op", "ops", "Ph", "D", "front", "Back", "end", "ends", "FULL", "stack", "c++", ".NET", "é", "日本"),
    *("www.", "https://", "acme", "com", "io", "a@b", "Node.js", "'s", "’s", "&nbsp;", "<p>", "</p>", "™"),
    *" .-/:?,\n\xa0",
    *" " * 4,
)
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(texts)
def test_tokens_word_by_word_are_those_of_the_whole_text(text):
    assert words.tokens(text) == words.read_tokens(text)


@given(texts)
def test_no_address_hides_outside_the_words_that_hint_at_one(text):
    replace = partial(addresses.replacement, lambda host: addresses.REMOVED)

    assert addresses.without_addresses(text) == addresses.CANDIDATE.sub(replace, text)


@given(texts)
def test_escaped_markup_comes_back_as_it_was(text):
    markup = f"<p>{text}</p>"
    assert unescaped(html.escape(markup)) == unescaped(html.escape(html.escape(markup))) == markup
