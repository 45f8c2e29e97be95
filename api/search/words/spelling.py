"""The word that a misspelt or unfinished one was meant to be.

No list of words is kept. Each guess is looked up in the documents that may be published at this moment, so a
suggestion can never be a word from a withdrawn job or from a description that may not be shown.
"""

import re
import string
from collections import Counter
from datetime import datetime
from difflib import get_close_matches
from typing import NamedTuple

from django.db.models import Case, F, Func, TextField, Value, When
from django.db.models.fields.json import KeyTextTransform

from api.search.permission import every_source_may
from api.search.publication import Documents
from api.search.sql import Condition
from api.search.words import meanings
from jobs import words
from sources.db import statements

SPELLABLE = re.compile(r"[^\W\d_]{4,24}")
WORD = re.compile(r"\w+")
SAMPLE = 100
# A word in a heading counts for so many in descriptions.
HEADING_WEIGHT = 5
SHARED_START = 3
LEAST_LIKENESS = 0.75
FACT_WORDS = sorted({word for phrases in meanings.PHRASES for word in WORD.findall(phrases)} | {"internship"})
# As a subquery, hundreds of guesses look rare to the planner. Written out, they would make it read every document.
MATCHES = "{column} @@ ANY(ARRAY(SELECT unnest({queries}::tsquery[])))"
# For each job that it finds, the index goes through all the guesses of one query.
GUESSES_IN_A_QUERY = 32
SAMPLED = """
    WITH found (title, heading, words) AS MATERIALIZED ({matches})
    SELECT title, {heading}, {words} FROM found LIMIT {size}
"""
GUESSED = "ARRAY(SELECT word FROM unnest(tsvector_to_array({})) AS word WHERE word = ANY(%s) OR starts_with(word, %s))"


class Sample(NamedTuple):
    """Of some documents that hold a guess."""

    counts: Counter[str]  # By token.
    spellings: dict[str, str]  # The tokens of their titles, as they are written there.


def correction_of(written: str, documents: Documents, now: datetime) -> str | None:
    """One slip away, or the same word finished. Failing that, any word of a heading that is much like it."""
    word = words.plain(written)
    if not SPELLABLE.fullmatch(word):
        return None
    slips = slips_from(word)
    if facts := [fact for fact in FACT_WORDS if fact in slips or fact.startswith(word)]:
        return facts[0]
    # A singular and its plural are one token. The last of them is kept: the one that ends as the word does.
    ordered = sorted(slips, key=lambda slip: (slip.endswith(word[-1]), -len(slip)))
    guesses = {words.stem(slip): slip for slip in ordered}
    near = sample_of(documents, "words", list(guesses), word, now)
    if near.counts:
        # A first letter is seldom the slip.
        token = max(sorted(near.counts), key=lambda token: (token[0] == word[0], near.counts[token]))
        in_title = near.spellings.get(token, "")
        return in_title if in_title in slips else guesses.get(token) or in_title or token
    wider = sample_of(documents, "heading", [], word[:SHARED_START], now)
    alike = [wider.spellings.get(token, token) for token in wider.counts]
    return next(iter(get_close_matches(word, alike + FACT_WORDS, cutoff=LEAST_LIKENESS)), None)


def slips_from(word: str) -> set[str]:
    """With one letter dropped, added or changed, or two swapped."""
    letters = {*string.ascii_lowercase, *word}
    slips = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips.add(head + tail[1:])
        slips.add(head + tail[1:2] + tail[:1] + tail[2:])
        slips.update(head + letter + tail for letter in letters)
        slips.update(head + letter + tail[1:] for letter in letters)
    return slips - {word}


def sample_of(documents: Documents, column: str, tokens: list[str], start: str, now: datetime) -> Sample:
    """Of those that hold one of these tokens, or one with this start."""
    guesses = [f"'{start}':*", *(f"'{token}'" for token in tokens)]
    queries = [" | ".join(guesses[at : at + GUESSES_IN_A_QUERY]) for at in range(0, len(guesses), GUESSES_IN_A_QUERY)]
    shown_facts = Func("facts", "redacted", arg_joiner=" || ", template="(%(expressions)s)", output_field=TextField())
    matches = documents.filter(Condition(MATCHES, column=column, queries=Value(queries))).values_list(
        KeyTextTransform("title", shown_facts),
        "heading",
        Case(When(every_source_may("describe", now), then=F(column)), default=F("heading")),
    )
    sql, params = matches.query.sql_with_params()
    sampled = SAMPLED.format(matches=sql, heading=GUESSED.format("heading"), words=GUESSED.format("words"), size=SAMPLE)
    rows = statements.run(sampled, [*params, tokens, start, tokens, start], keep_plan=False)
    sample = Sample(Counter(), {})
    for title, in_heading, anywhere in rows:
        sample.counts.update(in_heading * HEADING_WEIGHT + anywhere)
        sample.spellings.update({words.stem(word): word for word in WORD.findall(words.plain(title))})
    return sample
