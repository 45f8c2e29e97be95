from pathlib import Path

from ladder.evaluation.cases import Case, posting_of
from ladder.evaluation.data import read_records
from sources.facts.sifting import level_alone
from sources.facts.summary import Level, facts_of

CASES = read_records(Path(__file__).parents[2] / "fixtures/facts/cases.jsonl", Case)


def test_the_level_alone_is_that_of_all_the_facts():
    about_level = [case for case in CASES if case.expect.keys() & {"level", "experience_years", "graduation_years"}]
    postings = [posting_of(case) for case in about_level]

    levels = [level_alone(posting) for posting in postings]

    assert levels == [facts_of(posting).level for posting in postings]
    assert set(levels) == set(Level)
