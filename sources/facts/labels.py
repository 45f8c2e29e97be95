"""Titles and other short labels, in the employer's words but fit to store and to show."""

from functools import lru_cache

from sources.facts.addresses import label_without_addresses
from sources.facts.finding import Finding, Rule
from sources.facts.text import visible
from sources.facts.words import Pattern, fold
from sources.text import shows_something

LABEL = Rule("label", 3)
MAX_LABEL = 1000

# Only real tags go: "Engineer <Remote>" and "List<T>" are words.
MARKUP = Pattern(r"(?i)</?(?:a|b|i|u|p|br|em|strong|span|div|font|sup|h[1-6])(?: [^<>]*+)?/?>")
# "&copy" without its semicolon is an ampersand and a word, as in "Design&copywriting".
BARE_AMPERSAND = Pattern(r"&(?!#?\w+;)")
# Most labels have no tag, entity, address or odd space, and need no cleaning.
PLAIN_WORDS = Pattern(r"(?:[A-Za-z0-9,()'+/-]++|&(?= )|(?<=\S) (?=\S))++\Z")


@lru_cache(8192)
def clean(label: str) -> str:
    if len(label) <= MAX_LABEL and PLAIN_WORDS.match(label):
        return label
    text = decoded(label[:MAX_LABEL])
    if "&" in text:  # Some boards escape twice.
        text = decoded(text)
    if "<" in text:
        text = visible(MARKUP.sub(" ", text).replace("&", "&amp;"))
    return label_without_addresses(text) if (text.isascii() and text) or shows_something(text) else ""


@lru_cache(8192)
def folded_label(label: str) -> str:
    return fold(clean(label))


def decoded(text: str) -> str:
    return visible(BARE_AMPERSAND.sub("&amp;", text) if "&" in text else text)


@lru_cache(8192)
def label_of(field: str, label: str) -> Finding[str] | None:
    cleaned = clean(label) if label else ""
    if not cleaned:
        return None
    return LABEL.found(cleaned, field, label if label == cleaned else visible(label.replace("&", "&amp;")))
