"""django-rq's pages: who may see them, and the template tags that our additions to them use."""

from collections.abc import Callable
from typing import Any

from django import template
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from redis import RedisError
from rq import Worker
from rq.executions import Execution
from rq.job import Job

from ladder.accounts import OPERATE
from ladder.monitoring.suspension import SUSPENDED, resume_workers, suspend_workers, workers_are_suspended
from ladder.workers import tasks

View = Callable[..., HttpResponse]
NO_REDIS = (
    "Redis is not running, so there are no workers to show. Whoever runs this server starts both with `ladder up`."
)
NO_STOPPING = "Nothing was stopped. Pause a source to stop scanning it, or suspend the workers to stop all scanning."
register = template.Library()


def for_operators(view: View) -> View:
    """django-rq's own pages ask only for staff, which would let any viewer empty a queue."""

    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not request.user.has_perm(OPERATE):
            raise PermissionDenied
        if asks_to_stop(request):
            messages.warning(request, NO_STOPPING)
            return redirect("django_rq:home")
        try:
            return view(request, **arguments)
        except RedisError:
            messages.warning(request, NO_REDIS)
            return redirect("admin:index")

    return guarded


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    """Suspend the workers, or resume them."""
    if request.POST.get("action") == "suspend":
        suspend_workers()
        messages.success(request, "The workers are suspended. Scans under way will finish.")
    elif resume_workers():
        messages.success(request, "The workers may scan again.")
    else:
        messages.info(request, "The workers were not suspended.")
    return redirect("admin:index")


def asks_to_stop(request: HttpRequest) -> bool:
    """Workers do not listen for RQ's command to stop a task, and django-rq would report that it had worked."""
    page = request.resolver_match.url_name if request.resolver_match else ""
    return page == "stop_job" or request.POST.get("action") == "stop"


@register.filter
def current_task(worker: Worker) -> Job | None:
    """django-rq reads a worker's task as a pickle, and ours are JSON."""
    task_id = worker.get_current_job_id()
    return tasks.queue().fetch_job(task_id) if task_id else None


@register.filter
def with_tasks(executions: list[Execution]) -> list[dict[str, Any]]:
    """The same for the page of running tasks."""
    return [vars(execution) | {"job": tasks.queue().fetch_job(execution.job_id)} for execution in executions]


@register.simple_tag
def suspension_notice() -> str:
    return SUSPENDED if workers_are_suspended() else ""
