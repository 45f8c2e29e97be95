"""The links that change a search. Each is the address of the search that it leads to."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from django.http import QueryDict

from api.labels import label_of
from api.search import matching, parameters
from api.search.facets import Facets, FacetValue
from api.search.filters import JobFilterSet
from api.site.cards import NEW_DAYS, SOON_DAYS
from sources.facts.level import EARLY_CAREER, Level

EARLY_LEVELS = ",".join(EARLY_CAREER)
ALL_LEVELS = ",".join(Level)
TABS = {EARLY_LEVELS: "Early career", "internship": "Internships", "new_grad": "New grad", ALL_LEVELS: "All jobs"}
GROUPS = {
    "term": "Term",
    "work_mode": "Work mode",
    "country": "Country",
    "city": "City",
    "sponsorship": "Visas",
    "program": "Program",
    "degree": "Degree",
    "company": "Company",
}
SORTS = {"relevance": "Best match", "newest": "Newest", "deadline": "Deadline"}
SINGLE_FILTERS = {
    "posted_within": "Posted in the last {} days",
    "deadline_within": "Closes within {} days",
    "posted_after": "Posted after {}",
    "deadline_before": "Closes by {}",
    "seen_after": "Seen after {}",
}
PAY_FILTERS = ("min_pay", "currency", "pay_period")
SHOWN_AT_FIRST = 5


@dataclass(frozen=True)
class Link:
    label: str
    href: str
    current: bool = False
    count: str = ""


class Group(NamedTuple):
    """One filter's links: those that are shown at first, and those that are folded away."""

    title: str
    first: list[Link]
    rest: list[Link]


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
        self.chosen = search.chosen
        self.facets = facets.facets

    def href(self, *dropping: str, **setting: str | None) -> str:
        query = parameters.changed(self.query, ("cursor", *dropping), **setting)
        return f"{self.path}?{query.urlencode(safe=',')}".rstrip("?")

    def hidden_fields(self, *dropping: str) -> list[tuple[str, str]]:
        """What a form must send again, so that the rest of the search is kept."""
        query = parameters.changed(self.query, ("cursor", *dropping))
        return [(name, text) for name, texts in query.lists() for text in texts]

    def search_fields(self) -> list[tuple[str, str]]:
        return self.hidden_fields("q")

    def pay_fields(self) -> list[tuple[str, str]]:
        return self.hidden_fields(*PAY_FILTERS)

    def tabs(self) -> list[Link]:
        counts = {one.value: one.count for one in self.facets["level"]}
        links = []
        for joined, label in TABS.items():
            levels = set(joined.split(","))
            jobs = sum(counts.get(level, 0) for level in levels)
            links.append(Link(label, self.href(level=joined), levels == set(self.chosen["level"]), f"{jobs:,}"))
        return links

    def is_shortcut_on(self, name: str) -> bool:
        return name in SHORTCUTS and self.query.get(name) == SHORTCUTS[name].days

    def shortcuts(self) -> list[Link]:
        links = []
        for name, shortcut in SHORTCUTS.items():
            is_on = self.is_shortcut_on(name)
            href = self.href(name) if is_on else self.href(**{name: shortcut.days})
            links.append(Link(shortcut.label, href, is_on))
        return links

    def sorts(self) -> list[Link]:
        links = []
        for ordering, label in SORTS.items():
            if ordering == "relevance" and "q" not in self.chosen:
                continue
            setting = {"ordering": ordering}
            if ordering == "deadline":  # Whoever sorts so is looking for deadlines that can still be met.
                setting["deadline_within"] = self.query.get("deadline_within", "365")
            links.append(Link(label, self.href(**setting), ordering == self.chosen["ordering"]))
        return links

    def values_of(self, name: str) -> list[FacetValue]:
        """A filter's counted values. What is chosen stays among them, even with no match."""
        counted = self.facets[name]
        unmatched = [
            FacetValue(value, label_of(name, value), 0)
            for value in self.chosen.get(name, [])
            if not any(matching.same_value(value, one.value) for one in counted)
        ]
        return counted + unmatched

    def options(self, name: str) -> list[Link]:
        """Each value of a filter, as a link that turns it on or off."""
        chosen = self.chosen.get(name, [])
        # A page has hundreds of these links, so what they share is encoded once.
        unfiltered = self.href(name)
        separator = "&" if "?" in unfiltered else "?"
        links = []
        for one in self.values_of(name):
            others = [value for value in chosen if not matching.same_value(value, one.value)]
            is_on = len(others) < len(chosen)
            after_click = quote(",".join(others if is_on else [*others, one.value]), safe=",")
            href = f"{unfiltered}{separator}{name}={after_click}" if after_click else unfiltered
            links.append(Link(one.label, href, is_on, f"{one.count:,}"))
        return links

    def is_fixed(self, name: str) -> bool:
        """Whether the page itself has set this filter, as a company's page does."""
        return name in self.chosen and name not in self.query

    def groups(self) -> list[Group]:
        groups = []
        for name, title in GROUPS.items():
            if not self.is_fixed(name) and (links := self.options(name)):
                later = links[SHOWN_AT_FIRST:]
                first = links[:SHOWN_AT_FIRST] + [link for link in later if link.current]
                groups.append(Group(title, first, [link for link in later if not link.current]))
        return groups

    def active(self) -> list[Link]:
        """What narrows the search, each as a link that drops it."""
        links = []
        for name in (*GROUPS, "region"):
            if name in self.query:
                links += [link for link in self.options(name) if link.current]
        for name, words in SINGLE_FILTERS.items():
            if name in self.query and not self.is_shortcut_on(name):
                links.append(Link(words.format(self.query[name]), self.href(name)))
        if "min_pay" in self.chosen:
            [currency] = self.chosen["currency"]
            amount = float(self.chosen["min_pay"])
            period = self.chosen.get("pay_period", "year")
            links.append(Link(f"{currency} {amount:,.10g}+ per {period}", self.href(*PAY_FILTERS)))
        return links

    def cleared(self) -> str:
        return self.href(*(self.query.keys() - {"q", "level"}))
