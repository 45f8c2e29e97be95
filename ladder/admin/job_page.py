"""A job's own page, and what its links and buttons do."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils import timezone

from api.search.publication import published
from identity.models import IdentityDecision
from jobs.merger import HIDDEN
from jobs.models import Job, Override
from ladder.actions import on_jobs
from ladder.actions.job_verbs import carry_out
from ladder.admin import corrections, searching
from ladder.admin.asking import ask
from ladder.admin.base import (
    ReadOnlyAdmin,
    attempt,
    back_to,
    posted,
)
from ladder.admin.rows import show_row
from ladder.monitoring.explanation import Explanation, explain
from ladder.pipeline.listed import listed_jobs_of
from sources.errors import Refusal
from sources.models import Source
from sources.text import text

OTHER_LABELS = {"description_html": "Description", "apply_url": "Apply link", HIDDEN: "Hidden"}
FIELD_LABELS = corrections.LABELS | OTHER_LABELS
QUESTIONS = {"merge": "Merge these jobs?", "split": "Split this job?", "undo": "Undo this decision?"}


class JobPage(ReadOnlyAdmin):
    record_template = "admin/job.html"

    def page_context(self, request: HttpRequest, record: Job) -> dict[str, Any]:
        if record.merged_into_id:
            return {}
        story = explain(record)
        sources = Source.objects.in_bulk(posting["source_id"] for posting in story["postings"])
        return {
            "story": story,
            "postings": [(posting, sources[posting["source_id"]]) for posting in story["postings"]],
            "fields": field_rows(story),
            "listed": listed_jobs_of(record.pk).select_related("job_list"),
            "is_published": published(timezone.now()).filter(job=record).exists(),
        }

    def get_urls(self) -> list[URLPattern]:
        name = self.opts.model_name
        guarded = self.admin_site.admin_view
        return [
            self.decision_route("uuid", f"decide_{name}", self.decide),
            path("<uuid:pk>/correct/<slug:field>/", guarded(self.correct), name=f"correct_{name}"),
            path("row/<int:snapshot_id>/<int:row>/", guarded(self.row), name=f"row_of_{name}"),
            *super().get_urls(),
        ]

    def correct(self, request: HttpRequest, pk: UUID, field: str) -> HttpResponse:
        if not self.has_review_permission(request):
            raise PermissionDenied
        job = get_object_or_404(Job, pk=pk)
        if field not in corrections.LABELS or job.merged_into_id:
            return back_to(job)
        return corrections.correct(self, request, job, field)

    def row(self, request: HttpRequest, snapshot_id: int, row: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return show_row(self, request, snapshot_id, row)

    def decide(self, request: HttpRequest, job: Job) -> HttpResponse:
        """Turn a form on the job's page into the arguments that `ladder job` takes, and carry that out."""
        verb, _, subject = posted(request, "action").partition(" ")
        arguments = subject.split()
        if verb != "undo":  # It names a decision, and no job.
            arguments.insert(0, str(job.pk))
        if verb in ("merge", "distinct"):
            arguments.append(searching.job_id_in(text(posted(request, "other"))))

        def change() -> str:
            return carry_out(verb, arguments, request.user.get_username(), posted(request, "note"))

        question = QUESTIONS.get(verb)
        about = decision_in_words(subject) if verb == "undo" else cautions(verb, arguments)
        if question and (asking := ask(self, request, job, question, change, about)):
            return asking
        attempt(request, change, about_a_job=True)
        return back_to(on_jobs.find_member(str(job.pk)).job)


def decision_in_words(decision_id: str) -> list[str]:
    """Which decision an undo is about. Empty if there is none, which the change itself says."""
    decision = IdentityDecision.objects.filter(pk=decision_id).first() if decision_id.isdecimal() else None
    if decision is None:
        return []
    postings = " and ".join(f"{one.source} {one}" for one in (decision.left, decision.right))
    verdict = "one job" if decision.verdict == decision.Verdict.SAME else decision.verdict
    return [f"In decision {decision.pk}, {decision.by} judged the postings {postings} to be {verdict}."]


def cautions(verb: str, arguments: list[str]) -> list[str]:
    """Which jobs a merge or a split is about, and what becomes of a hidden one."""
    jobs = []
    for job_id in arguments if verb == "merge" else arguments[:1]:
        with suppress(Refusal):  # The change itself says so.
            jobs.append(on_jobs.find_member(job_id).job)
    lines = [f"“{job.title}” at {job.company}{' is hidden' if job.hidden else ''}." for job in jobs]
    corrected = Override.objects.in_force().filter(occurrence__member__job__in=jobs).exclude(field=HIDDEN)
    if verb == "merge" and corrected.exists():
        lines.append("A correction to any of them applies to the merged job, and may change its level.")
    if any(job.hidden for job in jobs):
        lines.append("A merged job is hidden if the older one is." if verb == "merge" else "Each part stays hidden.")
    return lines


def field_rows(story: Explanation) -> list[dict[str, object]]:
    """The story's fields under their labels, with a row for each unknown one, so that it can be corrected too."""
    rows = []
    for field, label in FIELD_LABELS.items():
        correctable = field in corrections.LABELS
        entries = [entry for entry in story["fields"] if entry["field"] == field]
        if correctable and not entries:
            why = story["why_level_is_unknown"] if field == "level" else ""
            entries = [{"field": field, "why": why}]
        rows += [entry | {"label": label, "correctable": correctable} for entry in entries]
    return rows
