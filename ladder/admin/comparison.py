"""Suspected duplicates side by side, with what differs from the oldest marked."""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from typing import Any

from identity import keys
from jobs.models import Member
from jobs.observations import Observation, observe
from sources.facts.sanitising import plain_text

# Comparing is quadratic at worst, and nobody reads more than this to tell two jobs apart.
WORDS_COMPARED = 1200
CONTEXT_WORDS = 12
FIELDS: dict[str, Callable[[Observation], object]] = {
    "Title": lambda one: one.posting.title,
    "Places": lambda one: "; ".join(place.text for place in one.posting.places),
    "Requisition": lambda one: one.posting.requisition,
    "Department": lambda one: one.posting.department,
    "Level": lambda one: one.facts.level.replace("_", " "),
    "Posted": lambda one: one.facts.posted_at.date() if one.facts.posted_at else "",
    "Description": lambda one: plain_text(one.posting.description),
}
# What the matching rules compare. None is unknown.
MATCH_KEYS: dict[str, Callable[[Observation], object]] = {
    "requisition": lambda one: keys.requisition_key(one.posting.requisition),
    "description": lambda one: keys.text_key(one.posting.description),
    "title": lambda one: keys.title_key(one.posting.title),
    "places": lambda one: tuple(keys.place_keys(one.facts.locations)) or None,
}

Marked = list[tuple[bool, str]]


def compare_postings(occurrence_ids: list[int]) -> dict[str, Any]:
    observed = sorted(observe(occurrence_ids).values(), key=lambda one: one.occurrence_id)
    members = Member.objects.select_related("occurrence__source").in_bulk(occurrence_ids)
    return {
        "columns": [(members[one.occurrence_id], one) for one in observed],
        "comparison": [compare_field(label, observed) for label in FIELDS],
        "agreement": {name: all_agree(map(key_of, observed)) for name, key_of in MATCH_KEYS.items()},
    }


def compare_field(label: str, observed: list[Observation]) -> dict[str, Any]:
    """One row of the table. The oldest posting is marked against the second, and every other against the oldest."""
    read = FIELDS[label]
    oldest, *others = [str(read(one)).split()[:WORDS_COMPARED] for one in observed]
    return {
        "label": label,
        "cells": [mark_differences(oldest, others[0]), *(mark_differences(words, oldest) for words in others)],
        "same": all(words == oldest for words in others),
    }


def all_agree(values: Iterable[object]) -> bool:
    """Whether every value is known, and is the same."""
    distinct = set(values)
    return len(distinct) == 1 and None not in distinct


def mark_differences(words: list[str], other: list[str]) -> Marked:
    """Runs of `words`, and whether each is missing from `other`. Long runs that agree are shortened."""
    runs = []
    for kind, _, _, start, end in SequenceMatcher(None, other, words).get_opcodes():
        run = words[start:end]
        if kind == "equal" and len(run) > 3 * CONTEXT_WORDS:
            run = [*run[:CONTEXT_WORDS], "…", *run[-CONTEXT_WORDS:]]
        if run:
            runs.append((kind != "equal", " ".join(run)))
    return runs
