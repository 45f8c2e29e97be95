"""Carrying a change of postings through to identity, jobs, the outbox and duplicate tasks.

The caller holds the company's lock.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

from identity import ledger, signatures
from identity.matching import match
from jobs.canonical import refresh_jobs
from jobs.observations import Observation, observe
from ladder.reviews import suspicions


def take_in(
    changed: Collection[int], now: datetime, descriptions: Mapping[int, str] = {}
) -> tuple[dict[int, Observation], set[int]]:
    """Sign and enrol postings. Gives them as observed, and their titles before and after."""
    observed = {pk: one for pk, one in observe(changed, descriptions).items() if one.posting.title}
    titles = signatures.titles_of(changed)
    titles |= signatures.sign(observed.values())
    ledger.enrol(observed, now)
    return observed, titles


def settle(
    company_id: int,
    changed: Collection[int],
    now: datetime,
    *,
    shifted: Collection[int] = (),
    descriptions: Mapping[int, str] = {},
) -> None:
    """`changed` have new facts or presence. `shifted` only went missing or came back, which bears on reposts."""
    if not changed and not shifted:
        return
    observed, titles = take_in(changed, now, descriptions) if changed else ({}, set())
    asked = suspicions.open_tasks(company_id)
    if others := {*shifted, *(pk for task in asked for pk in task.evidence["occurrences"])}:
        titles |= signatures.titles_of(others)
    matching = match(company_id, titles, now)
    refresh_jobs({*changed, *matching.regrouped}, now, observed)
    suspicions.sync(asked, matching.suspicions, now)
