"""Suspected duplicates side by side, with what differs from the oldest marked."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from difflib import SequenceMatcher
from itertools import groupby
from string import ascii_uppercase
from typing import Any, NamedTuple

from api import formatting
from api.labels import label_of
from identity import decisions, keys
from jobs.models import Member
from jobs.observations import Observation, observe
from ladder.answers.duplicates import answer_behind
from sources.facts.sanitising import plain_text
from sources.facts.summary import Facts, Location, Pay

# Comparing word by word is quadratic at worst, so longer texts are compared sentence by sentence.
MOST_WORDS_ALIGNED = 1200
CONTEXT_WORDS = 12
SENTENCE_END = re.compile(r"(?<=[.!?。])\s+")
FACT_LABELS = {"locations": "Places", "posted_at": "Posted", "program": "Programme"}
# Facts whose values are codes, and the name under which the site labels each.
CODED = {
    "level": "level",
    "program": "program",
    "degrees": "degree",
    "categories": "category",
    "graduation_open": "graduation_open",
    "work_mode": "work_mode",
    "sponsorship": "sponsorship",
}
# What the matching rules compare. None is unknown.
MATCH_KEYS: dict[str, Callable[[Observation], object]] = {
    "requisition": lambda one: keys.requisition_key(one.posting.requisition),
    "description": lambda one: keys.text_key(one.posting.description),
    "title": lambda one: keys.title_key(one.posting.title),
    "places": lambda one: tuple(keys.place_keys(one.facts.locations)) or None,
}

Marked = list[tuple[bool, str]]


class Column(NamedTuple):
    member: Member
    observed: Observation
    group: str  # The one that is chosen for it, under "Merge only some".


def compare_postings(occurrence_ids: list[int], groups: Sequence[str] = ()) -> dict[str, Any]:
    observed = sorted(observe(occurrence_ids).values(), key=lambda one: one.occurrence_id)
    members = Member.objects.select_related("occurrence__source").in_bulk(occurrence_ids)
    labels = [group_label(number) for number in range(len(observed))]
    chosen = groups if len(groups) == len(observed) else labels
    columns = [Column(members[one.occurrence_id], one, group) for one, group in zip(observed, chosen, strict=True)]
    described = [in_words(one) for one in observed]
    texts = {label: [one[label] for one in described] for label in described[0]}
    rows = [compare_field(label, values) for label, values in texts.items() if any(values)]
    differing = [row["label"].lower() for row in rows if not row["same"]]
    agreeing = [name for name, key_of in MATCH_KEYS.items() if all_agree(map(key_of, observed))]
    return {
        "columns": columns,
        "group_labels": labels,
        "comparison": rows,
        "differing": differing,
        # Match keys ignore case and punctuation, so they can agree where the words do not.
        "agreeing": [name for name in agreeing if name not in differing],
        "kept_apart": kept_apart(columns),
    }


def group_label(number: int) -> str:
    """A to Z, and then AA to ZZ."""
    repeats, letter = divmod(number, len(ascii_uppercase))
    return ascii_uppercase[letter] * (repeats + 1)


def kept_apart(columns: list[Column]) -> list[dict[str, Any]]:
    """Each earlier answer that some of these are distinct, with the numbers of the copies that it was about."""
    number_of = {column.member.job_id: number for number, column in enumerate(columns, start=1)}
    standing = decisions.judged_distinct([column.member.pk for column in columns])
    job_of = dict(
        Member.objects.filter(pk__any={pk for one in standing for pk in one.pair}).values_list("occurrence", "job")
    )
    earlier = []
    for _, of_act in groupby(sorted(standing, key=lambda one: (one.at, one.act)), lambda one: one.act):
        made = list(of_act)
        copies = sorted({number_of[job_of[pk]] for one in made for pk in one.pair})
        earlier.append({"decision": made[0], "copies": copies, "answer": answer_behind(made[0])})
    return earlier


def in_words(one: Observation) -> dict[str, str]:
    """Every fact of a posting, under its label."""
    words = {}
    for name in Facts.__struct_fields__:
        label = FACT_LABELS.get(name, name.replace("_", " ").capitalize())
        words[label] = fact_in_words(name, getattr(one.facts, name))
    return words | {
        "Requisition": one.posting.requisition,
        "Employer": one.posting.employer,
        "Description": plain_text(one.posting.description),
    }


def fact_in_words(name: str, value: object) -> str:
    match value:
        case None | True:  # Nearly every posting is a vacancy, so only one that is not is worth a row.
            return ""
        case False:
            return "No"
        case tuple():
            return "; ".join(fact_in_words(name, item) for item in value)
        case Location():
            return value.text
        case Pay():
            return formatting.pay_in_words(value) or ""
        case datetime():
            return str(value.date())
        case str() if name in CODED:
            return label_of(CODED[name], value)
    return str(value)


def compare_field(label: str, values: list[str]) -> dict[str, Any]:
    """One row of the table. The oldest is marked against the first that differs, and every other against the oldest."""
    oldest, *others = [value.split() for value in values]
    unlike = next((words for words in others if words != oldest), oldest)
    return {
        "label": label,
        "cells": [mark_differences(oldest, unlike), *(mark_differences(words, oldest) for words in others)],
        "same": unlike == oldest,
    }


def all_agree(values: Iterable[object]) -> bool:
    """Whether every value is known, and is the same."""
    distinct = set(values)
    return len(distinct) == 1 and None not in distinct


def mark_differences(words: list[str], other: list[str]) -> Marked:
    """Runs of `words`, and whether each is missing from `other`. Long runs that agree are shortened."""
    head = common_length(words, other)
    tail = common_length(words[head:][::-1], other[head:][::-1])
    middle = words[head : len(words) - tail]
    other_middle = other[head : len(other) - tail]
    compare = by_word if max(len(middle), len(other_middle)) <= MOST_WORDS_ALIGNED else by_sentence
    runs = [(False, words[:head]), *compare(middle, other_middle), (False, words[len(words) - tail :])]
    return [(differs, " ".join(run if differs else shortened(run))) for differs, run in runs if run]


def common_length(words: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(words, other, strict=False))
    return next((index for index, (one, another) in pairs if one != another), min(len(words), len(other)))


def by_word(words: list[str], other: list[str]) -> list[tuple[bool, list[str]]]:
    steps = SequenceMatcher(None, other, words).get_opcodes()
    return [(kind != "equal", words[start:end]) for kind, _, _, start, end in steps]


def by_sentence(words: list[str], other: list[str]) -> list[tuple[bool, list[str]]]:
    known = set(SENTENCE_END.split(" ".join(other)))
    runs = groupby(SENTENCE_END.split(" ".join(words)), lambda sentence: sentence not in known)
    return [(differs, " ".join(sentences).split()) for differs, sentences in runs]


def shortened(run: list[str]) -> list[str]:
    return [*run[:CONTEXT_WORDS], "…", *run[-CONTEXT_WORDS:]] if len(run) > 3 * CONTEXT_WORDS else run
