import json
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import call_command

from sources.errors import Refusal


def evaluate(*arguments):
    output = StringIO()
    call_command("evaluate", *map(str, arguments), "--json", stdout=output)
    return json.loads(output.getvalue())


def write(path, *rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def test_levels_are_scored_on_three_way_rows(tmp_path):
    write(
        tmp_path / "titles.tsv",
        ("title", "label", "scope"),
        ("Optics Intern", "internship", "three_way"),
        ("Optician", "internship", "three_way"),
        ("Junior Optician", "other", "not_internship"),
    )

    assert evaluate(tmp_path) == {
        "internship": {"rows": 2, "precision": 1, "recall": 0.5, "f1": 0.6667},
        "new_grad": {"rows": 2, "precision": None, "recall": None, "f1": None},
    }


def test_abstentions_are_counted_apart_and_the_halves_share_no_employer(tmp_path):
    rows = [("Oslo", "NO", "a"), ("Oslo", "SE", "a"), ("Remote", "US", "d"), ("Remote", "US", "d")]
    write(tmp_path / "locations.tsv", ("text", "country", "employer"), *rows)

    assert evaluate(tmp_path) == {"country": {"rows": 4, "answered": 0.5, "right": 0.5}}
    assert [evaluate(tmp_path, "--half", half)["country"]["answered"] for half in ("tuning", "held-out")] == [0, 1]


def test_the_first_category_is_scored_and_engineering_counts_as_hardware(tmp_path):
    rows = [("Mechanical Engineer", "hardware"), ("Software Engineer - AI", "data"), ("Intern", "data")]
    write(tmp_path / "categories.tsv", ("title", "category"), *rows)

    assert evaluate(tmp_path) == {"categories": {"rows": 3, "answered": 0.6667, "right": 0.5}}


def test_pay_in_the_text_is_scored_against_the_vendors(tmp_path):
    salary = {"min": 30, "max": 40, "currency": "USD", "interval": "per-hour-wage"}
    texts = ["Pay: $30 - $40 per hour", "Pay: $30 - $45 per hour", "No figures."]
    jobs = [{"id": text, "text": text, "salaryRange": salary, "description": text} for text in texts]
    (tmp_path / "acme.json").write_text(json.dumps(jobs))
    write(tmp_path / "INDEX.tsv", ("file", "vendor", "board token", "kind"), ("acme.json", "lever", "acme", "list"))

    assert evaluate(tmp_path) == {
        "pay": {"rows": 2, "answered": 1, "right": 0.5},
        "pay_repeated": {"rows": 1, "answered": 1, "right": 1},
    }


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\r\n" for record in records), encoding="utf-8-sig")


def test_a_case_with_a_wrong_value_is_counted_apart_from_one_with_none(tmp_path):
    texts = ["We sponsor visas.", "We do not sponsor visas.", "Hello.", "Hello again."]
    write_lines(
        tmp_path / "cases.jsonl",
        *({"title": "A", "text": text, "expect": {"sponsorship": "offered"}} for text in texts),
    )

    assert evaluate(tmp_path) == {"cases": {"rows": 4, "right": 0.25, "missing": 0.5, "wrong": 0.25}}


def test_postings_are_scored_on_their_clear_labels(tmp_path):
    pairs = [("We sponsor visas.", "offered"), ("We sponsor visas.", "none"), ("We sponsor visas.", "unclear")]
    pairs += [("Hello.", "offered")] * 3
    rows = [{"title": "A", "description": text, "model_labels": {"sponsorship": label}} for text, label in pairs]
    listed = {"title": "A", "description": "0-2 years of experience", "cohort": "new_grad", "cohort_basis": "source"}
    write_lines(tmp_path / "postings.jsonl", *rows, listed, listed | {"description": ""})

    figures = evaluate(tmp_path)

    assert figures["postings_sponsorship"] == {"rows": 5, "stated": 4, "answers": 2, "precision": 0.5, "recall": 0.25}
    assert figures["postings_new_grad"] == {"rows": 2, "found": 1, "recall": 0.5}


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"title": "A"}, "Line 1 of .* missing required field `expect`"),
        ({"title": "A", "expect": {"colour": "red"}}, "'colour', which is no fact"),
        ({"title": "A", "vendor": "acme", "expect": {}}, "cannot be for 'acme'"),
    ],
)
def test_a_malformed_case_is_refused_with_its_cause(tmp_path, case, message):
    write_lines(tmp_path / "cases.jsonl", case)

    with pytest.raises(Refusal, match=message):
        evaluate(tmp_path)


def test_a_folder_that_cannot_be_used_is_refused_in_one_line(tmp_path):
    with pytest.raises(Refusal, match=r"holds no titles\.tsv"):
        evaluate(tmp_path)
    write(tmp_path / "titles.tsv", ("title",))
    with pytest.raises(Refusal, match="no column named label, scope"):
        evaluate(tmp_path)


@pytest.mark.skipif(not settings.LABELLED, reason="LADDER_LABELLED is not set")
def test_the_rules_keep_their_accuracy_on_labelled_data():
    figures = evaluate(settings.LABELLED)

    assert figures["internship"]["f1"] >= 0.955
    assert figures["internship"]["precision"] >= 0.975
    assert figures["new_grad"]["precision"] >= 0.95
    assert figures["cases"]["right"] >= 0.95
    assert figures["cases"]["wrong"] <= 0.02
    assert figures["postings_new_grad"]["recall"] >= 0.5
    for fact, recall in {
        "sponsorship": 0.9,
        "terms": 0.9,
        "pay": 0.9,
        "deadline": 0.85,
        "graduation_years": 0.85,
    }.items():
        assert figures[f"postings_{fact}"]["precision"] >= 0.97
        assert figures[f"postings_{fact}"]["recall"] >= recall
    assert figures["new_grad"]["recall"] >= 0.35
    assert figures["categories"]["answered"] >= 0.90
    assert figures["categories"]["right"] >= 0.87
    assert figures["country"]["answered"] >= 0.90
    assert figures["country"]["right"] >= 0.985


@pytest.mark.skipif(not settings.CAPTURES, reason="LADDER_CAPTURES is not set")
def test_pay_that_a_real_posting_repeats_in_its_text_is_read_back():
    figures = evaluate(settings.CAPTURES)

    assert figures["pay"]["answered"] >= 0.80
    assert figures["pay_repeated"]["right"] >= 0.95
