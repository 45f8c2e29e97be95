"""The search form: its filters as questions, in the words that people mean."""

from dataclasses import dataclass, field
from typing import Literal

from django.template.defaultfilters import pluralize

from api.labels import label_of
from api.search import parameters
from api.search.facet_values import FacetValue
from api.search.places import DEFAULT_KM
from api.search.selections import MINUS, UNKNOWN, selection_of
from api.search_words import MEANINGS
from api.site.controls import QUALIFIERS, Controls
from api.site.numbers import count
from sources.facts.pay import PERIODS
from sources.facts.summary import Category

SHOWN_AT_FIRST = 5
FIELDS_SHOWN_AT_FIRST = 8
YEARS_OFFERED = 5
SUMMER_BEGINS = 6  # The month.
RADII_KM = (10, 25, 50, 100, 250)
EXPERIENCE = {"0": "None yet", "1": "1 year", "2": "2 years", "3": "3 years", "5": "5 years"}
KEPT_BY = {"sponsorship": "“Hide” keeps"}
# What to do when a list is too long to show whole.
HOW_TO_FIND_MORE = {"city": "Type any place above.", "company": "Search for one by name."}


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    chosen: bool = False
    count: int | None = None


@dataclass(frozen=True)
class Question:
    """One filter's options: those that are shown at first, and those that are folded away."""

    name: str
    title: str
    kind: Literal["checkbox", "radio", "select"]
    first: list[Option]
    rest: list[Option] = field(default_factory=list)
    note: str = ""

    @property
    def is_unfolded(self) -> bool:
        return any(option.chosen for option in self.rest)


class Panel:
    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.query = controls.query
        self.facets = controls.facets
        self.questions = [question for question in self.all_questions() if question.first]

    def all_questions(self) -> list[Question]:
        return [
            self.fields_of_work(),
            self.terms(),
            self.by_meaning("sponsorship", "Visas"),
            self.by_meaning("degree", "Degree"),
            self.graduation(),
            self.experience(),
            self.any_of("work_mode", "Work mode"),
            self.any_of("country", "Country"),
            self.any_of("city", "City"),
            self.any_of("program", "Program"),
            self.any_of("company", "Company"),
        ]

    def kept(self) -> list[tuple[str, str]]:
        """What the form has no field for, and must send again so that the rest of the search is kept."""
        asked = [question.name for question in self.questions]
        typed = ["q", *QUALIFIERS, *(name for names in QUALIFIERS.values() for name in names)]
        query = parameters.changed(self.query, ("cursor", "exact", *asked, *typed))
        return [(name, text) for name, texts in query.lists() for text in texts]

    def any_of(
        self, name: str, title: str, values: list[FacetValue] | None = None, shown: int = SHOWN_AT_FIRST
    ) -> Question:
        if self.controls.is_fixed(name):
            return Question(name, title, "checkbox", [])
        chosen = self.facets.chosen[name]
        hidden = []
        stated: list[Option] = []
        unstated: list[Option] = []
        for one in values or self.facets.facets[name]:
            if MINUS + one.value in chosen:
                hidden.append(Option(MINUS + one.value, f"Hide: {one.label}", chosen=True))
            else:
                option = Option(one.value, one.label, one.value in chosen, one.count)
                (unstated if one.value == UNKNOWN else stated).append(option)
        if not (chosen or stated):
            return Question(name, title, "checkbox", [])
        more = self.facets.more[name]
        least = "At least " if name in self.facets.estimated else ""
        note = f"{least}{more:,} rarer ones are not listed. {HOW_TO_FIND_MORE.get(name, '')}" if more else ""
        return Question(name, title, "checkbox", [*hidden, *stated[:shown], *unstated], stated[shown:], note)

    def fields_of_work(self) -> Question:
        """Every field, even one with no job yet, so that one can subscribe to it."""
        counted = self.facets.facets["category"]
        listed = {one.value for one in counted}
        empty = [
            FacetValue(code, label_of("category", code), self.facets.count_of("category", code))
            for code in Category
            if code not in listed
        ]
        return self.any_of("category", "Field of work", [*counted, *empty], FIELDS_SHOWN_AT_FIRST)

    def terms(self) -> Question:
        """Next summer comes first, even with no job yet, so that one can subscribe to it."""
        today = self.controls.search.now.date()
        next_summer = f"Summer {today.year if today.month < SUMMER_BEGINS else today.year + 1}"
        first = FacetValue(next_summer, next_summer, self.facets.count_of("term", next_summer))
        others = [one for one in self.facets.facets["term"] if one.value != next_summer]
        return self.any_of("term", "Term", [first, *others])

    def by_meaning(self, name: str, title: str) -> Question:
        options = [Option(joined, words, count=self.count(name, joined)) for joined, words in MEANINGS[name].items()]
        return Question(name, title, "radio", self.one_of(name, options), note=self.unstated_note(name))

    def graduation(self) -> Question:
        name = "graduation_year"
        this_year = self.controls.search.now.year
        years = range(this_year - 1, this_year + YEARS_OFFERED)
        options = self.one_of(name, [Option(f"{year},{UNKNOWN}", str(year)) for year in years])
        return Question(name, "I graduate in", "select", options, note=self.unstated_note(name))

    def experience(self) -> Question:
        name = "max_experience"
        options = self.one_of(name, [Option(years, words) for years, words in EXPERIENCE.items()])
        return Question(name, "My experience", "select", options, note="Hides jobs that ask for more.")

    def one_of(self, name: str, offered: list[Option]) -> list[Option]:
        """The options, with the chosen one marked. An address can hold a choice that is not offered, so it is added."""
        chosen = self.facets.chosen.get(name) or parameters.split(self.query.get(name, ""))
        options = [
            Option(one.value, one.label, set(parameters.split(one.value)) == set(chosen), one.count)
            for one in (Option("", "Any"), *offered)
        ]
        if not any(option.chosen for option in options):
            options.append(Option(",".join(chosen), self.controls.phrases[name], True, self.facets.total))
        return options

    def count(self, name: str, joined: str) -> int:
        """The jobs that a meaning leaves. No job has two of the values that it adds up."""
        values = {UNKNOWN, *(one.value for one in self.facets.facets[name])}
        return self.facets.count_of(name, *selection_of(joined.split(",")).among(values))

    def unstated_note(self, name: str) -> str:
        jobs = self.facets.count_of(name, UNKNOWN)
        if not jobs:
            return ""
        note = f"Not stated by {count(jobs)} job{pluralize(jobs)}"
        # An address can hold a choice that is not offered, and that leaves them out.
        if name not in KEPT_BY and UNKNOWN not in selection_of(self.facets.chosen[name]).among([UNKNOWN]):
            return f"{note}."
        return f"{note}, which {KEPT_BY.get(name, 'every choice keeps')}."

    def radii(self) -> list[Option]:
        chosen = float(self.controls.search.chosen.get("within_km", DEFAULT_KM))
        return [
            Option("" if km == DEFAULT_KM else f"{km:g}", f"{km:g} km", km == chosen)
            for km in sorted({*RADII_KM, chosen})
        ]

    def currencies(self) -> list[Option]:
        """The chosen one is always among them, so that a pay that nothing reaches can be lowered."""
        chosen = self.facets.chosen["currency"]
        stated = [one.value for one in self.facets.facets["currency"] if one.value != UNKNOWN]
        return [Option(code, code, code in chosen) for code in stated]

    def unstated_pay(self) -> Question:
        is_included = UNKNOWN in self.facets.chosen["currency"]
        option = Option(UNKNOWN, "Also jobs that state no pay", is_included, self.facets.count_of("currency", UNKNOWN))
        return Question("currency", "Pay", "checkbox", [option] if "min_pay" in self.query else [])

    def periods(self) -> list[Option]:
        chosen = self.query.get("pay_period", "year" if "min_pay" in self.query else "hour")
        return [Option(period, f"per {period}", period == chosen) for period in PERIODS]
