"""The rules alone, on many more boards than the database could be asked about in the time."""

from datetime import UTC, datetime
from itertools import permutations
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from identity.clusters import Candidate
from identity.matching import decide
from identity.rules import Matcher

NOW = datetime(2027, 1, 4, tzinfo=UTC)
postings = st.tuples(
    st.sampled_from([["data", "intern"], ["data", "intern"], ["porter"]]),
    st.sampled_from([[1], [1, 2], [2], []]),
    st.sampled_from([7, 8, None]),
    st.sampled_from([5, 6, None]),
)


def jobs_after(boards, order):
    known = {}
    current = {}
    for board in order:
        for number, (words, *keys) in enumerate(boards[board]):
            pk = len(known) + 1
            known[pk] = Candidate(pk, f"v:{board}", f"{board}{number}", True, 0, NOW, None, len(words), words, *keys)
        rulings, clusters = decide(list(known.values()), Matcher(known), current)
        for pair, ruling in rulings.items():
            current[pair] = SimpleNamespace(pk=len(current), verdict=ruling.verdict, rule=ruling.rule)
    assert decide(list(known.values()), Matcher(known), current)[0] == {}
    return {frozenset(known[pk].external_id for pk in clusters.of(member)) for member in known}


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(postings, min_size=1, max_size=4), min_size=3, max_size=3))
def test_any_order_of_scans_gives_the_same_jobs(boards):
    results = [jobs_after(boards, order) for order in permutations(range(3))]

    assert results == [results[0]] * 6
