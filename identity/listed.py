"""The rules that merge a job from staff or a list with its other postings. Pure.

Such a posting has no requisition, rarely the employer's text, and often a retyped title. But it has an address, and
that usually holds the id of the posting on the board.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, unquote, urlsplit

from identity.clusters import Candidate, Clusters, ordered
from identity.keys import are_related
from identity.rules import MOST_TRIES, Link, Postings, either_has_no_place
from sources.adapters import ADAPTERS, recognise
from sources.adapters.listed import TRACKING

# A shorter id can stand in an address by chance, so the titles must be related too.
LONG_ID = 6
MOST_NAMES = 40
# As in "744000012-intern", "Intern_R0123" and "intern-4711".
ID_AT_AN_END = re.compile(r"^\d+(?=[-_.])|(?<=_)[^_]+$|(?<=-)\d+$")


def names_in(url: str) -> list[str]:
    """The address's host and board, and each part of it that could be a posting's id."""
    parts = urlsplit(url)
    segments = [unquote(segment) for segment in f"{parts.path}/{parts.fragment}".split("/")]
    values = [value for name, value in parse_qsl(parts.query) if not TRACKING.fullmatch(name)]
    ends = [found for segment in segments for found in ID_AT_AN_END.findall(segment)]
    # Workday puts a requisition that has underscores of its own after the first one.
    tails = [segment.partition("_")[2] for segment in segments]
    ids = [name for name in dict.fromkeys([*values, *segments, *ends, *tails]) if name and name.isprintable()]
    names = [parts.netloc, *ids[:MOST_NAMES]]
    with suppress(ValueError):
        board = recognise(url)
        names.append(f"{board.vendor}:{ADAPTERS[board.vendor].key(board)}")
    return names


def links_of_listed(postings: Postings, clusters: Clusters) -> Iterator[Link]:
    if not any(one.names for one in postings.values()):
        return
    partners = Partners(postings, clusters)
    for rule, partners_of in (("address", partners.at_its_address), ("title", partners.with_its_title)):
        for one in partners.listed:
            for other in partners_of(one):
                if not clusters.together(one.id, other.id) and clusters.may_join(one.id, other.id, postings):
                    clusters.join(one.id, other.id)
                    yield Link(ordered(one.id, other.id), rule)


class Partners:
    """Finds the open postings that a listed one may be."""

    def __init__(self, postings: Postings, clusters: Clusters) -> None:
        self.postings = postings
        self.clusters = clusters
        active = sorted((one for one in postings.values() if one.active), key=lambda one: (one.source, one.external_id))
        self.listed = [one for one in active if one.names]
        self.uses = Counter((one.source, one.address) for one in active)
        self.by_address = defaultdict(list)
        self.by_id = defaultdict(list)
        self.by_title = defaultdict(list)
        for one in active:
            self.by_address[one.address].append(one)
            self.by_id[one.external_id].append(one)
            self.by_title[one.title].append(one)

    def at_its_address(self, one: Candidate) -> Iterator[Candidate]:
        names = one.names or ()
        for other in self.by_address[one.address][:MOST_TRIES]:
            # A careers page may be the address of many jobs, and two lists may each give it for a different one.
            is_only_use = self.uses[one.source, one.address] == self.uses[other.source, one.address] == 1
            is_one_job = not other.names or (any(map(has_a_number, names[1:])) and related(one, other))
            if one.title == other.title or (is_only_use and is_one_job):
                yield other
        for name in names:
            is_unmistakable = len(name) >= LONG_ID and has_a_number(name)
            for other in self.by_id[name][:MOST_TRIES]:
                if is_unmistakable or other.source in names or related(one, other):
                    yield other

    def with_its_title(self, one: Candidate) -> list[Candidate]:
        is_on_a_board = not all(self.postings[pk].names for pk in self.clusters.of(one.id))
        if is_on_a_board:
            return []
        alike = [other for other in self.by_title[one.title][:MOST_TRIES] if other.source != one.source]
        if len(alike) == 1 and either_has_no_place(one, alike[0]):
            return alike
        return [other for other in alike if not set(one.places).isdisjoint(other.places)]


def has_a_number(name: str) -> bool:
    return any(map(str.isdecimal, name))


def related(one: Candidate, other: Candidate) -> bool:
    return are_related(one.words, other.words)
