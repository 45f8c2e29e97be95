"""Suspected duplicates side by side, with what differs from the oldest marked."""

from collections.abc import Callable
from difflib import SequenceMatcher
from html import unescape
from typing import Any

import nh3

from identity import keys
from jobs.models import Member
from jobs.observations import Observation, observe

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
    "Description": lambda one: unescape(nh3.clean(one.posting.description.replace("<", " <"), tags=set())),
}

Marked = list[tuple[bool, str]]


def compare_postings(occurrence_ids: list[int]) -> dict[str, Any]:
    observed = sorted(observe(occurrence_ids).values(), key=lambda one: one.occurrence_id)
    members = Member.objects.select_related("occurrence__source").in_bulk(occurrence_ids)
    rows = []
    for label, read in FIELDS.items():
        texts = [str(read(one)).split()[:WORDS_COMPARED] for one in observed]
        cells = [marked(texts[1 if index == 0 else 0], words) for index, words in enumerate(texts)]
        rows.append({"label": label, "cells": cells, "same": all(words == texts[0] for words in texts)})
    agreeing: dict[str, set[object]] = {
        "requisition": {keys.requisition_key(one.posting.requisition) for one in observed},
        "description": {keys.text_key(one.posting.description) for one in observed},
        "title": {keys.title_key(one.posting.title) for one in observed},
        "places": {tuple(keys.place_keys(one.facts.locations)) or None for one in observed},
    }
    return {
        "columns": [(members[one.occurrence_id], one) for one in observed],
        "comparison": rows,
        "agreement": {name: len(found) == 1 and None not in found for name, found in agreeing.items()},
    }


def marked(other: list[str], words: list[str]) -> Marked:
    """Runs of `words`, and whether each is missing from `other`. Long runs that agree are shortened."""
    runs = []
    for kind, _, _, start, end in SequenceMatcher(None, other, words).get_opcodes():
        run = words[start:end]
        if kind == "equal" and len(run) > 3 * CONTEXT_WORDS:
            run = [*run[:CONTEXT_WORDS], "…", *run[-CONTEXT_WORDS:]]
        if run:
            runs.append((kind != "equal", " ".join(run)))
    return runs
