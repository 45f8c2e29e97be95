"""The links that change a search. Each is the address of the search that it leads to."""

from dataclasses import dataclass
from typing import NamedTuple

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api import search_words
from api.search import parameters, permission
from api.search.facets import Facets, count_jobs
from api.search.filters import JobFilterSet
from api.search.selections import MINUS, UNKNOWN, selection_of
from api.search.words.meanings import Reach
from api.search_words import ALL_LEVELS, EARLY_LEVELS, LEVELS
from api.site.cards import NEW_DAYS, SOON_DAYS
from sources.facts.level import Level

__all__ = ["ALL_LEVELS", "EARLY_LEVELS"]

SORTS = {"relevance": "Best match", "newest": "Newest", "deadline": "Deadline"}
# Each of these filters takes others with it when it is dropped.
QUALIFIERS = {"min_pay": ("currency", "pay_period"), "near": ("within_km",)}
# They have their own places on the page, so they get no chip.
PLAINLY_SHOWN = ("q", "level")
# Words can name these facts, and most jobs do not state them.
SPARSE_FACTS = ("term", "work_mode", "sponsorship")


@dataclass(frozen=True)
class Link:
    label: str
    href: str
    current: bool = False
    count: int | None = None


class Shortcut(NamedTuple):
    label: str
    days: str


SHORTCUTS = {
    "posted_within": Shortcut("New this week", str(NEW_DAYS)),
    "deadline_within": Shortcut("Closing soon", str(SOON_DAYS)),
}


class Controls:
    """`query` is what the visitor asked for, and `search` is that with the page's defaults."""

    def __init__(self, path: str, query: QueryDict, search: JobFilterSet, facets: Facets) -> None:
        self.path = path
        self.query = query
        self.search = search
        self.facets = facets
        self.phrases = search_words.phrases(search)

    def href(self, *dropping: str, **setting: str | None) -> str:
        """Whoever has chosen to wait for exact results has done so for this search alone, with its other pages."""
        ending = ("cursor",) if "cursor" in setting else ("cursor", "exact")
        query = parameters.changed(self.query, (*ending, *dropping), **setting)
        return f"{self.path}?{query.urlencode(safe=',')}".rstrip("?")

    def exact_href(self) -> str:
        return self.href(exact="true", cursor=self.query.get("cursor"))

    def wholly_ranked_href(self) -> str:
        """From the first page, since a cursor keeps the order that it began in."""
        return self.href(exact="true")

    def without(self, name: str) -> str:
        return self.href(name, *QUALIFIERS.get(name, ()))

    def is_fixed(self, name: str) -> bool:
        """Whether the page itself has set this filter, as a company's page does."""
        return name in self.search.chosen and name not in self.query

    def tabs(self) -> list[Link]:
        chosen = set(selection_of(self.search.chosen["level"]).among(Level))
        links = []
        for joined, label in LEVELS.items():
            levels = set(joined.split(","))
            jobs = self.facets.count_of("level", *levels)
            links.append(Link(label, self.href(level=joined), levels == chosen, jobs))
        return links

    def is_shortcut_on(self, name: str) -> bool:
        return name in SHORTCUTS and self.query.get(name) == SHORTCUTS[name].days

    def shortcuts(self) -> list[Link]:
        """Those that are off. One that is on is among the `active`."""
        # "Closing soon" brings its own order, which a sort that was chosen earlier would override.
        orders = {"deadline_within": ["ordering"]}
        return [
            Link(shortcut.label, self.href(*orders.get(name, []), **{name: shortcut.days}))
            for name, shortcut in SHORTCUTS.items()
            if not self.is_shortcut_on(name)
        ]

    def sorts(self) -> list[Link]:
        return [
            Link(label, self.href(ordering=ordering), ordering == self.search.chosen["ordering"])
            for ordering, label in SORTS.items()
            if ordering != "relevance" or "q" in self.query or "title" in self.query
        ]

    def active(self) -> list[Link]:
        """What narrows the search, each as a link that drops it."""
        return [
            Link(SHORTCUTS[name].label if self.is_shortcut_on(name) else words, self.without(name))
            for name, words in self.phrases.items()
            if name in self.query and name not in PLAINLY_SHOWN
        ]

    def cleared(self) -> str:
        return self.href(*(self.query.keys() - {*PLAINLY_SHOWN}))

    def unstated(self) -> list[Link]:
        """For each filter that hides jobs only because they do not state its fact, a link that includes them."""
        links = []
        for name, chosen in self.facets.chosen.items():
            wanted = selection_of(chosen).wanted
            is_hiding = wanted and UNKNOWN not in wanted and MINUS + UNKNOWN not in chosen
            hidden = self.facets.count_of(name, UNKNOWN)
            if is_hiding and hidden and name != "level":
                href = self.href(**{name: ",".join([*chosen, UNKNOWN])})
                links.append(Link(search_words.noun_of(name), href, count=hidden))
        return links + self.unstated_for_words()

    def unstated_for_words(self) -> list[Link]:
        """The same for words such as "next summer". The link puts a filter in their place."""
        links = {}
        words = self.search.query
        for group in words.wanted:
            meaning = group[0].meaning
            if len(group) > 1 or not meaning or meaning.reach == Reach.ANYWHERE:
                continue
            name = meaning.filter
            if name in SPARSE_FACTS and name not in self.search.chosen and name not in links:
                wider = {"q": str(words.without(group)), name: ",".join([*meaning.values, UNKNOWN])}
                gained = max(0, self.count_after(wider) - self.facets.total)
                links[name] = Link(search_words.noun_of(name), self.href(**wider), count=gained)
        return [link for link in links.values() if link.count]

    def without_city(self) -> Link | None:
        """The jobs that no radius can hold, such as "Remote, US", and that may be in the place's country."""
        place = self.search.near
        if not (place and place.is_city) or self.search.chosen.keys() & {"city", "country"}:
            return None
        instead = {"near": "", "within_km": "", "city": UNKNOWN, "country": f"{place.country},{UNKNOWN}"}
        jobs = self.count_after(instead)
        return Link("city", self.href(**instead), count=jobs) if jobs else None

    def count_after(self, change: dict[str, str]) -> int:
        try:
            search = self.search.changed(**change)
        except ValidationError:  # Written out again, the words have grown past their limit.
            return 0
        return count_jobs(search, permission.restrictions(search.now))

    def namesakes(self) -> list[Link]:
        """The other places that the typed one can mean."""
        return [Link(place.label, self.href(near=place.label)) for place in self.search.namesakes]

    def hiding(self, slug: str) -> str | None:
        """The same page of the search, without one company."""
        if self.is_fixed("company"):
            return None
        others = [value for value in self.facets.chosen["company"] if value != slug]
        return self.href(company=",".join([*others, MINUS + slug]), cursor=self.query.get("cursor"))
