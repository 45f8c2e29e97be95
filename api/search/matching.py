"""Matching and ranking documents by their words and tags."""

import math
import re
from collections.abc import Iterable
from datetime import datetime

from django.contrib.postgres.search import SearchQueryField
from django.core.exceptions import ValidationError
from django.db.models import Case, Func, IntegerField, Q, Value, When
from django.db.models.functions import Cast

from api.search.permission import every_source_may
from api.search.publication import Documents
from api.search.sql import Condition
from jobs import words

LEXEME = re.compile(r"'[^']+'")
UNSPACED_LEXEME = re.compile(rf"'[{words.UNSPACED}]'")
# The other ranks lie between these, since `ts_rank` is at most 1.
WORST = 0
BEST = 1002
MOST_WORDS = 32
# No index finds the jobs that lack a word, so each of these is looked for in every description.
MOST_EXCLUDED_WORDS = 16


def check_size(text: str) -> None:
    query = words.query(text)
    excluded = count_words(query.unwanted)
    total = excluded + count_words(query.wanted)
    if total > MOST_WORDS:
        raise ValidationError(f"Give at most {MOST_WORDS} words, counting those in phrases, not {total}.")
    if excluded > MOST_EXCLUDED_WORDS:
        raise ValidationError(
            f"Exclude at most {MOST_EXCLUDED_WORDS} words, counting those in phrases, not {excluded}."
        )


def count_words(query: str) -> int:
    """In a script without spaces each character is a token, and about three of them make a word."""
    characters = len(UNSPACED_LEXEME.findall(query))
    return len(LEXEME.findall(query)) - characters + math.ceil(characters / 3)


def tsquery(text: str) -> Cast:
    return Cast(Value(text), SearchQueryField())


def has_words(column: str, query: str) -> Q:
    return Q(Condition("{column} @@ {query}::tsquery", column=column, query=Value(query)))


def with_words(documents: Documents, text: str, now: datetime) -> Documents:
    """A description counts only while it may be shown, whether or not the projector has caught up."""
    query = words.query(text)
    described = every_source_may("describe", now)
    if not (query.wanted or query.unwanted):
        return documents.none()
    if query.wanted:
        documents = documents.filter(has_words("words", query.wanted), has_words("heading", query.wanted) | described)
    if query.unwanted:
        documents = documents.exclude(
            has_words("heading", query.unwanted) | (described & has_words("words", query.unwanted))
        )
    return documents


def at_levels(documents: Documents, levels: list[str], text: str) -> Documents:
    """Beside words, the level is asked of their index. Given its own, the planner would read every description."""
    if not (levels and words.query(text).wanted):
        return documents.filter(level__in=levels)
    return documents.filter(has_words("words", " | ".join(words.level_word(level) for level in levels)))


def in_title(text: str) -> Q:
    """The title alone holds all that is wanted."""
    return has_words("heading", LEXEME.sub(r"\g<0>:A", words.query(text).wanted))


def in_heading(text: str) -> Q:
    """The heading holds some of what is wanted."""
    return has_words("heading", words.query(text).any_wanted)


def relevance(text: str) -> Case | None:
    """From the job's own heading alone, so that no other job can change it. Whole, so that a cursor is exact.

    Titles that hold the whole query share the best rank, so a page of them is found without ranking every match.
    """
    if not (wanted := words.query(text).any_wanted):
        return None
    template = "(ts_rank(%(expressions)s) * 1000)::integer + 1"
    rank = Func("heading", tsquery(wanted), template=template, output_field=IntegerField())
    return Case(When(in_title(text), then=BEST), When(in_heading(text), then=rank), default=WORST)


def same_value(one: str, other: str) -> bool:
    return words.tag(one) == words.tag(other)


def tag_of(name: str, value: str) -> str:
    return words.tag(f"{name}:{value}")


def has_tags(name: str, values: Iterable[str]) -> Q:
    return Q(tags__overlap=[tag_of(name, value) for value in values])
