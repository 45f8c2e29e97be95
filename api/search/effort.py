"""How much a search would have to read, in a listing so large that this matters."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from django.db.models import Count

from api.search import places, publication, samples
from api.search.filters import JobFilterSet
from api.search.publication import Documents
from api.search.samples import Sample
from api.search.selections import selection_of
from api.search.words import conditions, reading

Counted = TypeVar("Counted")


class Effort:
    def __init__(self, search: JobFilterSet) -> None:
        self.search = search

    @cached_property
    def population(self) -> float:
        return publication.rough_count()

    @property
    def is_limited(self) -> bool:
        """A family is small, and the job that names it need not be in a sample."""
        return not self.search.chosen.keys() & {"exact", "family"} and self.population >= samples.LARGE

    def affordable(self, documents: int) -> int:
        """So many, or fewer if this search takes long over each."""
        if "seen_after" in self.search.chosen:
            return min(documents, samples.GLANCE)
        if self.search.near:
            documents = min(documents, samples.MOST_READ)
        described = samples.described_share(self.population) if self.search.words else 0
        return int(min(documents, samples.MOST_DESCRIPTIONS / described)) if described else documents

    @property
    def glance(self) -> Sample:
        return Sample(self.affordable(samples.GLANCE), self.population)

    @property
    def survey(self) -> Sample:
        return Sample(self.affordable(samples.SURVEY), self.population)

    @cached_property
    def exclusions(self) -> dict[str, str]:
        """Each filter that leaves values out, with only those that it asks for. Levels are always asked for."""
        lists = {name: one for name, one in self.search.chosen.items() if isinstance(one, list) and name != "level"}
        selections = {name: selection_of(values) for name, values in lists.items()}
        return {name: ",".join(one.wanted) for name, one in selections.items() if one.unwanted}

    def candidates(self) -> Documents:
        """What the indexes find. Each must be read to tell where its words stand, what it lacks, or how far it is."""
        search = self.search.changed(**self.exclusions) if self.exclusions else self.search
        documents = search.without("q", "title", "near")
        if (words := search.query.as_indexed()).wanted:
            documents = conditions.with_words(documents, words, search.now)
        if title := search.chosen.get("title"):
            documents = conditions.with_heading(documents, reading.read_literally(title).as_indexed())
        if search.near:
            documents = documents.filter(places.may_be_near(search.near, search.km))
        return documents

    @cached_property
    def must_walk(self) -> bool:
        """Whether finding every match would take too long, however few there are."""
        search = self.search
        reads_words = search.query != search.query.as_indexed()
        if not (reads_words or search.chosen.keys() & {"title", "near"} or self.exclusions) or not self.is_limited:
            return False
        every, described = self.glance.counts(self.candidates(), Count("*"), Count("job", filter=samples.DESCRIBED))
        return every > samples.MOST_READ or (reads_words and described > samples.MOST_DESCRIBED_CANDIDATES)

    @cached_property
    def has_rare_words(self) -> bool:
        """Plain ones, which their index finds. Beside a fact, the planner may read descriptions in search of them."""
        are_plain = all(map(conditions.names_no_fact, self.search.query.wanted))
        return are_plain and self.is_limited and not self.must_walk and not self.glance.count(self.search.qs)

    @property
    def can_only_estimate(self) -> bool:
        return self.is_limited and (self.search.counting_time.is_spent or self.must_walk)

    def if_quick(self, count: Callable[[], Counted]) -> Counted | None:
        """None once the search's counts have had their time. No sample tells how the planner will go about one."""
        return self.search.counting_time.attempt(count) if self.is_limited else count()
