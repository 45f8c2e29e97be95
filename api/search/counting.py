"""Counting a search's matches: exactly where that is quick, and otherwise in a sample."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import Count, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from api.search import publication, samples, sql
from api.search.effort import Effort
from api.search.filters import JobFilterSet
from api.search.publication import Documents
from api.search.samples import Estimate, Sample
from api.search.selections import UNKNOWN
from jobs.models import SearchDocument

NAMES = (
    *("level", "program", "term", "degree", "company", "country", "region", "city"),
    *("work_mode", "sponsorship", "currency", "category", "graduation_year"),
)
# All that the filters of `NAMES` read.
COLUMNS = ("level", "company_id", "tags", "facets", "yearly_pay")
KNOWN = Count("family", distinct=True)
FAMILIES_SAMPLED = 500
ENOUGH_SAMPLED = 100  # So many matches in a sample tell their number to about a tenth.
LEAST_DIGEST, DIGESTS = -(2**63), 2**64


@dataclass(frozen=True)
class Counts:
    values: dict[str, dict[str, int]]  # By filter, and then commonest first.
    is_estimate: bool

    def shown(self, number: int) -> int:
        return Estimate(number) if self.is_estimate else number

    @property
    def total(self) -> int:
        return self.shown(sum(self.values.get("level", {}).values()))


def jobs(effort: Effort) -> int:
    """One request can ask for a dozen of these, so even the larger sample is read only while there is time."""
    search = effort.search
    count_all = search.intersected(search.qs).count
    if not effort.is_limited:
        return count_all()
    glance = effort.glance
    number: int = glance.count(search.qs)
    if number <= samples.MOST_COUNTED and not effort.can_only_estimate:
        exact = effort.if_quick(count_all)
        if exact is not None:
            return exact
    if number * glance.share >= ENOUGH_SAMPLED:
        return number
    surveyed = search.surveying_time.attempt(partial(effort.survey.count, search.qs))
    return number if surveyed is None else surveyed


def families(effort: Effort, total: int) -> int | None:
    """None unless they can be counted exactly."""
    if samples.is_estimate(total):
        return None
    if total < 2:
        return total
    matches = effort.search.intersected(effort.search.qs)
    sizes = effort.if_quick(partial(matches.aggregate, known=KNOWN, alone=Count("status", filter=Q(family=None))))
    return sizes["known"] + sizes["alone"] if sizes else None


def estimate_of_families(effort: Effort, total: int) -> Estimate:
    """A family is a digest, so those in one range of digests are a fair sample of them, each with all its jobs."""
    if not total:
        return Estimate(0)
    matches = effort.search.qs
    share = min(FAMILIES_SAMPLED / total, Sample(effort.affordable(samples.MOST_READ), effort.population).share)
    with sql.walking():
        sampled = matches.filter(family__lte=LEAST_DIGEST + int(share * (DIGESTS - 1))).aggregate(known=KNOWN)
    estimate = round(sampled["known"] / share)
    if publication.active_documents().filter(family=None).order_by("family").values("family").first():
        estimate += effort.survey.count(matches.filter(family=None))  # An upgrade has yet to rewrite these.
    return Estimate(min(total, estimate))


def values(effort: Effort, each_left_out: Collection[str]) -> dict[str, Counts]:
    """The counts of the search without each of these filters in turn. An empty name leaves out none."""
    counted = {}
    for name in worth_trying(effort, each_left_out):
        if counts := effort.if_quick(partial(exactly, effort.search, name)):
            counted[name] = counts
    rest = [name for name in each_left_out if name not in counted]
    return counted | in_sample(effort.survey, effort.search, rest) if rest else counted


def worth_trying(effort: Effort, each_left_out: Collection[str]) -> Collection[str]:
    if not (each_left_out and effort.is_limited):
        return each_left_out
    if effort.can_only_estimate:
        return []
    glanced = in_sample(effort.glance, effort.search, each_left_out, levels_only=True)
    return [name for name in each_left_out if glanced[name].total <= samples.MOST_COUNTED]


def exactly(search: JobFilterSet, left_out: str) -> Counts:
    parameters = search.parameters_of(left_out)
    rows = grouped(search.intersected(search.without(*parameters), *parameters), left_out, levels_only=False)
    return tally(((text, number) for _, text, number in rows), is_estimate=False)


def in_sample(
    sample: Sample, search: JobFilterSet, each_left_out: Collection[str], *, levels_only: bool = False
) -> dict[str, Counts]:
    """The filters that are never left out, and among them the words, are asked only once for all the counts."""
    varied = {parameter for name in each_left_out for parameter in search.parameters_of(name)}
    wordless = search.changed("q") if search.words else search  # Beside words, a level would be asked of them.
    matches = {
        name: wordless.narrowed(SearchDocument.objects.all(), varied - {*search.parameters_of(name)})
        for name in each_left_out
    }
    first, *others = (grouped(documents, name, levels_only=levels_only) for name, documents in matches.items())
    rows = sample.rows(first.union(*others, all=True), among=search.without(*varied).values(*COLUMNS))
    return {
        name: tally(((text, int(sample.scaled(number))) for of, text, number in rows if of == name), is_estimate=True)
        for name in each_left_out
    }


def grouped(documents: Documents, left_out: str, *, levels_only: bool) -> QuerySet[Any, Any]:
    """Rows of that name, a set of facets and its number of jobs."""
    facet = Func("facets", function="unnest", output_field=TextField())
    if left_out != "level" and not levels_only:
        rows = documents.values(facet=facet).annotate(jobs=Count("*"))
    else:  # Every page of the site counts these, and a column is much quicker to count than the array.
        rows = documents.values("level").annotate(jobs=Count("*"))
        rows = rows.annotate(facet=Concat(Value("level:"), F("level"), output_field=TextField()))
    return rows.annotate(left_out=Value(left_out, TextField())).values_list("left_out", "facet", "jobs")


def tally(sets: Iterable[tuple[str, int]], *, is_estimate: bool) -> Counts:
    """Documents hold their values in sets, and all of one filter's values are in the same set. Commonest first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    stating: Counter[str] = Counter()
    for text, number in sets:
        facets = [facet.partition(":") for facet in text.split(",") if facet]
        for name, _, value in facets:
            counts[name][value] += number
        for name in {name for name, _, _ in facets}:
            stating[name] += number
    total = counts["level"].total()
    for name in NAMES:
        if stating[name] < total:
            counts[name][UNKNOWN] += total - stating[name]
    ordered = {name: dict(sorted(one.items(), key=lambda item: (-item[1], item[0]))) for name, one in counts.items()}
    return Counts(ordered, is_estimate)
