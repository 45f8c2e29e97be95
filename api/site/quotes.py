"""The employer's sentences behind a job's visa, deadline, pay, graduation years and experience.

The rules read the description again, as it may be published. So a job whose description may not be shown has no
quotes, and no quote holds what was removed from it.
"""

from typing import Any

from api import formatting
from api.published import PublishedJob
from sources.adapters.types import Posting
from sources.facts.addresses import without_addresses
from sources.facts.deadline import deadline_of
from sources.facts.description import without_private_tokens
from sources.facts.experience import demands_in, experience_years_of
from sources.facts.finding import MAX_EVIDENCE, Finding
from sources.facts.graduation import graduation_years_of, open_end_of
from sources.facts.pay import pay_of
from sources.facts.sponsorship import sponsorship_of
from sources.facts.text import Text


def quotes_of(job: PublishedJob, public_description: str | None) -> dict[str, str]:
    """By the name of the fact. One that a reviewer corrected, or that the text does not bear out, has none."""
    if not public_description:
        return {}
    posting = Posting(description=public_description, posted_at=job.facts.posted_at)
    text = Text(public_description)
    countries = tuple(formatting.countries(job))
    findings: dict[str, Finding[Any] | None] = {
        "sponsorship": sponsorship_of(posting.title, text),
        "deadline": deadline_of(posting, text, countries),
        "pay": pay_of(posting, text, countries),
        "graduation_years": graduation_years_of(posting, text),
        "experience_years": experience_years_of(demands_in(text)),
    }
    open_end = open_end_of(posting, text)
    if (open_end and open_end.value) != job.facts.graduation_open:
        del findings["graduation_years"]
    return {
        name: quote(found.evidence, job)
        for name, found in findings.items()
        if found and found.value == getattr(job.facts, name)
    }


def quote(evidence: str, job: PublishedJob) -> str:
    # Reading drops tags and invisible characters, which can join the pieces of an address or an id.
    words = without_private_tokens(without_addresses(evidence, job.company.name), job.private_tokens)
    was_cut = len(evidence) == MAX_EVIDENCE
    # A cut can fall inside an id, whose remainder would not be recognised.
    return f"… {' '.join(words.split()[1:-1])} …" if was_cut else words
