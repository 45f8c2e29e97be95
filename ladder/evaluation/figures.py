"""The figures that a folder of labelled data gives. Each runs the same rules that publish a job."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from ladder.evaluation.addresses import address_figures
from ladder.evaluation.cases import Case, case_figures
from ladder.evaluation.categories import category_outcomes
from ladder.evaluation.data import Figures, Row, captured_postings, half_of, read_records, read_table, share
from ladder.evaluation.postings import Labelled, posting_figures
from sources.adapters.types import Place, Posting
from sources.errors import Refusal
from sources.facts.summary import Level, facts_of

TAG = re.compile(r"<[^<>]*>")
NUMBER = r"\d{1,9}(?:[.,]\d{1,3}){0,3}+[kK]?+"
MONEY = re.compile(
    rf"[$€£]\s?({NUMBER})(?:\s?[-–]\s?({NUMBER}))?(?![mMbB]|\s[mMbB]illion)|({NUMBER})\s?(?:€|EUR|USD|CAD|GBP)"
)


def evaluate(folder: Path, half: str | None = None) -> dict[str, Figures]:
    titles, locations, index = folder / "titles.tsv", folder / "locations.tsv", folder / "INDEX.tsv"
    report: dict[str, Figures] = {}
    if titles.is_file():
        report |= level_figures(rows_of(titles, ("title", "label", "scope"), half))
    if locations.is_file():
        report["country"] = country_figures(rows_of(locations, ("text", "country"), half))
    if (categories := folder / "categories.tsv").is_file():
        report["categories"] = answers(category_outcomes(rows_of(categories, ("title", "category"), half)))
    if index.is_file():
        postings = [posting for board, posting in captured_postings(index) if half in (None, half_of(board))]
        report |= pay_figures(postings)
    if (cases := folder / "cases.jsonl").is_file():  # They name no employer, so each half has all of them.
        report["cases"] = case_figures(read_records(cases, Case))
    if (labelled := folder / "postings.jsonl").is_file():
        rows = read_records(labelled, Labelled)
        report |= posting_figures([row for row in rows if half in (None, half_of(row.employer))])
    report |= address_figures(folder, half)
    if not report:
        names = "titles.tsv, categories.tsv, locations.tsv, postings.jsonl, cases.jsonl, list_urls.txt or INDEX.tsv"
        raise Refusal(f"{folder} holds no {names}.")
    return report


def rows_of(path: Path, columns: tuple[str, ...], half: str | None) -> list[Row]:
    rows = read_table(path, (*columns, "employer") if half else columns)
    return [row for row in rows if not half or half_of(row["employer"]) == half]


def level_figures(rows: list[Row]) -> dict[str, Figures]:
    """Only `three_way` rows count: in the others, "other" may hide a new-grad role."""
    pairs = [(row["label"], facts_of(Posting(title=row["title"])).level) for row in rows if row["scope"] == "three_way"]
    return {level.value: detection(pairs, level) for level in (Level.INTERNSHIP, Level.NEW_GRAD)}


def detection(pairs: Iterable[tuple[str, str]], level: str) -> Figures:
    counts = Counter((label == level, found == level) for label, found in pairs)
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    return {
        "rows": counts.total(),
        "precision": share(right, right + wrong),
        "recall": share(right, right + missed),
        "f1": share(2 * right, 2 * right + wrong + missed),
    }


def country_figures(rows: list[Row]) -> Figures:
    """A text that names several countries is scored on the first."""
    outcomes = []
    for row in rows:
        locations = facts_of(Posting(places=(Place(row["text"]),))).locations
        country = next((location.country for location in locations if location.country), None)
        outcomes.append(country == row["country"] if country else None)
    return answers(outcomes)


def pay_figures(postings: Iterable[Posting]) -> dict[str, Figures]:
    """Pay read from the text alone, against the vendor's figures: both ends, the currency and the period.

    `pay` counts each text with a sum within a factor of two of the vendor's. Employers often give different figures in
    the two places, so `pay_repeated` counts only the texts that hold the vendor's own.
    """
    near: list[bool | None] = []
    repeated: list[bool | None] = []
    for posting in postings:
        stated = facts_of(posting).pay if posting.pay and posting.pay.period else None
        if not stated:
            continue
        ends, amounts = {amount for amount in (stated.min, stated.max) if amount}, amounts_in(posting.description)
        if any(min(ends) / 2 <= amount <= max(ends) * 2 for amount in amounts):
            read = facts_of(replace(posting, title="", pay=None)).pay
            near.append(read == stated if read else None)
            if ends <= amounts:
                repeated.append(near[-1])
    return {"pay": answers(near), "pay_repeated": answers(repeated)}


def amounts_in(description: str) -> set[float]:
    """Sums of money, found without the rules, so that they do not choose the rows they are scored on."""
    amounts = set()
    for match in MONEY.finditer(html.unescape(TAG.sub("", description))):
        for written in filter(None, match.groups()):
            digits = re.sub(r"[.,](?=\d{3})|[kK]", "", written).replace(",", ".")
            if digits.count(".") <= 1:
                amounts.add(float(digits) * (1000 if written[-1] in "kK" else 1))
    return amounts


def answers(outcomes: list[bool | None]) -> Figures:
    """None is an abstention, which is counted apart from a wrong answer."""
    answered = len(outcomes) - outcomes.count(None)
    return {
        "rows": len(outcomes),
        "answered": share(answered, len(outcomes)),
        "right": share(outcomes.count(True), answered),
    }
