"""The links that change a search. Each is the address of the search that it leads to."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.http import QueryDict

from api import values
from api.search import matching
from api.search.facets import Facets, label_of
from api.search.filters import Search
from api.site.cards import NEW_DAYS, SOON_DAYS
from sources.facts.level import EARLY_CAREER, Level

EARLY, EVERY = ",".join(EARLY_CAREER), ",".join(Level)
TABS = {EARLY: "Early career", "internship": "Internships", "new_grad": "New grad", EVERY: "All jobs"}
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
SHORTCUTS = {"posted_within": (str(NEW_DAYS), "New this week"), "deadline_within": (str(SOON_DAYS), "Closing soon")}
PAY = ("min_pay", "currency", "pay_period")
SHOWN_AT_FIRST = 5


@dataclass(frozen=True)
class Link:
    label: str
    href: str
    current: bool = False
    count: str = ""


class Controls:
    """`query` is what the visitor asked for, and `search` is that with the page's defaults."""

    def __init__(self, path: str, query: QueryDict, search: Search, facets: Facets) -> None:
        self.path, self.query, self.search, self.facets = path, query, search, facets

    def href(self, *dropping: str, **setting: str | None) -> str:
        query = values.changed(self.query, ("cursor", *dropping), **setting)
        return f"{self.path}?{query.urlencode(safe=',')}".rstrip("?")

    def carried(self, *dropping: str) -> list[tuple[str, str]]:
        """A form's hidden fields."""
        query = values.changed(self.query, ("cursor", *dropping))
        return [(name, text) for name, texts in query.lists() for text in texts]

    def search_fields(self) -> list[tuple[str, str]]:
        return self.carried("q")

    def pay_fields(self) -> list[tuple[str, str]]:
        return self.carried(*PAY)

    def tabs(self) -> list[Link]:
        counts, chosen = {one.value: one.count for one in self.facets.facets["level"]}, self.search.chosen["level"]
        return [
            Link(
                label,
                self.href(level=levels),
                set(chosen) == set(levels.split(",")),
                f"{sum(counts.get(level, 0) for level in levels.split(',')):,}",
            )
            for levels, label in TABS.items()
        ]

    def shortcuts(self) -> list[Link]:
        return [
            Link(label, self.href(name) if on else self.href(**{name: days}), on)
            for name, (days, label) in SHORTCUTS.items()
            for on in [self.query.get(name) == days]
        ]

    def sorts(self) -> list[Link]:
        # Open jobs can carry a date that has long passed, and would lead the list.
        ahead = {"deadline": {"deadline_within": self.query.get("deadline_within", "365")}}
        return [
            Link(
                label,
                self.href(ordering=ordering, **ahead.get(ordering, {})),
                ordering == self.search.chosen["ordering"],
            )
            for ordering, label in SORTS.items()
            if ordering != "relevance" or "q" in self.search.chosen
        ]

    def options(self, name: str) -> list[Link]:
        """Each value of a filter, as a link that turns it on or off. What is chosen stays, even with no match."""
        chosen = self.search.chosen.get(name, [])
        known = [(one.value, one.label, one.count) for one in self.facets.facets[name]]
        unmatched = [one for one in chosen if not any(matching.same_value(one, value) for value, _, _ in known)]
        # A page has hundreds of these links, so what they share is encoded once.
        links, without = [], self.href(name)
        start = f"{without}{'&' if '?' in without else '?'}{name}="
        for value, label, count in (*known, *((one, label_of(name, one), 0) for one in unmatched)):
            others = [one for one in chosen if not matching.same_value(one, value)]
            on = len(others) < len(chosen)
            then = quote(",".join(others if on else [*others, value]), safe=",")
            links.append(Link(label, start + then if then else without, on, f"{count:,}"))
        return links

    def names(self, *names: str) -> list[str]:
        """Without a filter that the page itself has set, as a company's page does."""
        return [name for name in names if name in self.query or name not in self.search.chosen]

    def groups(self) -> list[dict[str, Any]]:
        groups = []
        for name in self.names(*GROUPS):
            links = self.options(name)
            first = links[:SHOWN_AT_FIRST] + [link for link in links[SHOWN_AT_FIRST:] if link.current]
            rest = [link for link in links[SHOWN_AT_FIRST:] if not link.current]
            groups.append({"title": GROUPS[name], "first": first, "rest": rest})
        return [group for group in groups if group["first"]]

    def active(self) -> list[Link]:
        """What narrows the search, each as a link that drops it."""
        chosen = self.search.chosen
        links = [
            link for name in (*GROUPS, "region") if name in self.query for link in self.options(name) if link.current
        ]
        links += [
            Link(words.format(self.query[name]), self.href(name))
            for name, words in SINGLE_FILTERS.items()
            if name in self.query and self.query[name] != SHORTCUTS.get(name, [None])[0]
        ]
        if "min_pay" in chosen:
            pay = f"{chosen['currency'][0]} {float(chosen['min_pay']):,.10g}+ per {chosen.get('pay_period', 'year')}"
            links.append(Link(pay, self.href(*PAY)))
        return links

    def cleared(self) -> str:
        return self.href(*(self.query.keys() - {"q", "level"}))
