"""The template context of the tasks that visitors open."""

from typing import Any
from urllib.parse import urlencode

from ladder.reviews.evidence import ReportEvidence, SuggestionEvidence
from ladder.reviews.models import ReviewTask
from ladder.reviews.visitors import job_of, source_at
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from sources.adapters.listed import LIST


def suggestion_context(evidence: SuggestionEvidence) -> dict[str, Any]:
    return {
        "known": source_at(evidence.messages[0].url),
        "sent": [(one, urlencode({"url": one.url, "company": one.company})) for one in evidence.messages],
    }


def report_context(task: ReviewTask, evidence: ReportEvidence) -> dict[str, Any]:
    job = job_of(task)
    postings = Occurrence.objects.filter(member__job=job).exclude(source__vendor=LIST).select_related("source")
    return {"job": job, "report": evidence, "on_boards": postings.annotate(seen=last_sighting()).order_by("pk")}
