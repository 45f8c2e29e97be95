"""Reading the scope that an operator has typed."""

from uuid import uuid4

from django.core.exceptions import TooManyFieldsSent
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api.search import lasting, parameters, publication
from api.search.filters import OPTIONS
from api.search_words import EARLY_LEVELS
from jobs.models import Scope
from jobs.scope import matching_unsaved
from sources.errors import Refusal
from sources.facts.level import Level
from sources.text import markup

EXAMPLE = "level=internship,new_grad&country=CA"
LONGEST = 8000


def read_scope(typed: str) -> Scope:
    """A checked scope, not yet stored. The address of a search does as well as its query string."""
    if len(typed) > LONGEST:
        raise Refusal(f"A scope may have at most {LONGEST:,} characters.")
    query = parameters.changed(read_search(typed), dropping=OPTIONS)
    try:
        lasting.lasting_search(query, publication.active_documents())
    except ValidationError as error:
        raise Refusal(f"That scope cannot be used. {' '.join(parameters.problems_of(error))}") from None
    return Scope(
        query=query.urlencode(safe=","),
        levels_left_out=levels_left_out(query),
        company_ids=lasting.company_ids_in(query),
    )


def read_search(typed: str) -> QueryDict:
    """A query string, or the address of a search. A filter with no value is refused: it would let everything in."""
    written = markup(typed)
    is_address = written.lower().startswith(("http://", "https://", "/", "?"))
    try:
        query = QueryDict(written.partition("?")[2].partition("#")[0] if is_address else written)
    except TooManyFieldsSent:
        raise Refusal("That is too many filters.") from None
    empty = [name for name, values in query.lists() if not parameters.split(",".join(values))]
    if is_address:
        return filters_of_address(written, parameters.changed(query, dropping=[*empty, *parameters.PAGING]))
    if empty:
        raise Refusal(f"{empty[0][:60]!r} has no value. Write filters like {EXAMPLE}.")
    return query


def filters_of_address(address: str, query: QueryDict) -> QueryDict:
    """The search page sends its empty fields, and shows early-career jobs unless its address names a level."""
    if not query:
        raise Refusal(f"That address holds no filters. Write them like {EXAMPLE}.")
    path = address.partition("?")[0]
    if "/companies/" in path:
        raise Refusal("That is a company's page. Write the company as a filter, such as company=acme.")
    if "/api/" not in path and "/feeds/" not in path:
        query.setdefault("level", EARLY_LEVELS)
    return query


def levels_left_out(query: QueryDict) -> list[str]:
    """Found by giving the filter one job of each level."""
    by_level = parameters.changed(query, dropping=query.keys() - {"level"})
    levels = {uuid4(): level.value for level in Level}
    samples = [{"job_id": job_id, "level": level} for job_id, level in levels.items()]
    kept = matching_unsaved(by_level.urlencode(), samples)
    return [level for job_id, level in levels.items() if job_id not in kept]
