from pathlib import Path

import pytest

from ladder.evaluation.cases import Case, Outcome, facts_in, outcome_of
from ladder.evaluation.data import read_records
from sources.adapters.types import Place, Posting
from sources.facts.clauses import clause_at, clauses_of
from sources.facts.finding import MAX_EVIDENCE
from sources.facts.summary import facts_of, findings_of

CASES = read_records(Path(__file__).parents[2] / "fixtures/facts/cases.jsonl", Case)


@pytest.mark.parametrize("fact", sorted({fact for case in CASES for fact in case.expect}))
def test_each_case_gives_the_expected_fact(fact):
    failed = [case for case in CASES if fact in case.expect and outcome_of(case) is not Outcome.RIGHT]

    assert [(case.title, case.text, case.expect[fact], facts_in(case)[fact]) for case in failed] == []


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("no degree required, visa sponsorship available", ["no degree required", "visa sponsorship available"]),
        ("we do not offer housing, visas, or meals", ["we do not offer housing, visas, or meals"]),
        ("the role is remote and is paid", ["the role is remote", "the role is paid"]),
        ("we pay, but not in cash", ["we pay", "not in cash"]),
    ],
)
def test_a_sentence_is_divided_where_each_side_says_something(sentence, clauses):
    assert [clause.text for clause in clauses_of(sentence)] == clauses


@pytest.mark.parametrize(
    ("sentence", "is_denied"),
    [
        ("we do not offer housing", True),
        ("housing: no", True),
        ("there is no housing", True),
        ("if you do not live here, we offer housing", False),
        ("people who do not drive will get housing", False),
        ("we offer housing at no cost", False),
        ("we offer not only meals and housing", False),
    ],
)
def test_a_negation_covers_only_its_own_words(sentence, is_denied):
    clause, at = clause_at(sentence, sentence.index("housing"))

    assert clause.denies(at) is is_denied


@pytest.mark.parametrize(
    ("description", "fact", "evidence"),
    [
        ("<table><tr><td>Visa sponsorship</td><td>No</td></tr></table>", "sponsorship", "Visa sponsorship: No"),
        ("<p>We cannot offer:</p><ul><li>Visa support</li></ul>", "sponsorship", "We cannot offer: Visa support"),
        ("<h3>Closing date</h3><p>5 March 2027</p>", "deadline", "Closing date: 5 March 2027"),
        ("<p>Hourly pay:</p><p>$20 - $25</p>", "pay", "Hourly pay: $20 - $25"),
        ("<p>Join our summer program.</p><p>Year: 2027</p>", "terms", "Join our summer program. … Year: 2027"),
    ],
)
def test_evidence_holds_the_label_with_its_value(description, fact, evidence):
    assert findings_of(Posting(title="Intern", description=description))[fact].evidence == evidence


def test_evidence_from_a_long_sentence_is_cut_between_words():
    description = f"{'telescope ' * 50}and we cannot sponsor visas {'telescope ' * 50}"

    evidence = findings_of(Posting(description=description))["sponsorship"].evidence

    assert len(evidence) <= MAX_EVIDENCE
    assert set(evidence.split()) == {"…", "telescope", "and", "we", "cannot", "sponsor", "visas"}


@pytest.mark.parametrize(
    ("dates", "place", "terms"),
    [
        ("January 11 - April 30, 2027", "Boston", ["Spring 2027"]),
        ("January 11 - April 30, 2027", "Toronto", ["Winter 2027"]),
        ("January 11 - April 30, 2027", "Paris", []),
        ("May - December 2027", "Boston", ["Summer 2027", "Fall 2027"]),
        ("June 2027 - August 2028", "Boston", []),
        ("June - August 2027", "Sydney", []),
    ],
)
def test_dates_give_a_term_only_where_its_name_is_plain(dates, place, terms):
    posting = Posting(title="Intern", places=(Place(place),), description=f"The internship runs {dates}.")

    assert list(facts_of(posting).terms) == terms
