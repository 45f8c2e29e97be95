"""Where relevance ends. When too many jobs would need a rank, only those among the listing's newest get one."""

from django.db.models import Count

from api.search import publication, samples
from api.search.effort import Effort
from api.search.orders import NEWEST, Horizon

# Where fewer titles than this share of all jobs hold a query, a page of them is too far to walk.
RARE_SHARE = 0.005


def horizon_for(effort: Effort) -> Horizon | None:
    ranking = effort.search.ranking
    if not (ranking and effort.is_limited):
        return None
    candidates = effort.candidates().filter(ranking.may_be_in_heading)
    ranked, may_be_titles, titles = effort.glance.counts(
        candidates, Count("*"), Count("job", filter=ranking.may_be_in_title), Count("job", filter=ranking.in_title)
    )
    if ranked <= samples.MOST_READ:
        return None
    last = NEWEST.key_at(publication.active_documents(), None, effort.affordable(samples.MOST_READ))
    are_titles_slow = may_be_titles > samples.MOST_READ and titles < RARE_SHARE * effort.population
    return Horizon(last[0], last[1], are_titles_slow) if last else None
