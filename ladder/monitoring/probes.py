"""/healthz for a load balancer, and /metrics for Prometheus."""

import hmac
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from jobs.models import SearchDocument
from ladder.monitoring import health
from ladder.reviews.models import ReviewTask
from scans.models import Scan
from sources.models import PolicyDecision, Source


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """503 only when this server cannot serve. A stalled scheduler is no reason to take the listing down."""
    try:
        vitals = health.vitals(timezone.now())
    except DatabaseError:
        return JsonResponse({"status": "down", "problems": ["The database cannot be reached."]}, status=503)
    problems = vitals.problems()
    return JsonResponse({"status": "degraded" if problems else "ok", "problems": problems, **asdict(vitals)})


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.LADDER_METRICS_TOKEN:
        raise Http404
    offered, expected = request.headers.get("Authorization", ""), f"Bearer {settings.LADDER_METRICS_TOKEN}"
    if not hmac.compare_digest(offered.encode(), expected.encode()):
        return HttpResponse("Send the token as a bearer.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Gauges()), "text/plain; version=0.0.4; charset=utf-8")


class Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        vitals = health.vitals(now)
        values = {
            "scheduler_up": (vitals.scheduler == "running", "1 while a scheduler ticks."),
            "scheduler_stalled": (vitals.scheduler == "stalled", "1 if it stopped without being told to."),
            "scheduler_age_seconds": (vitals.scheduler_age_seconds, "Since the last tick."),
            "projector_lag_seconds": (vitals.projector_lag_seconds, "The age of the oldest waiting outbox event."),
            "events_set_aside": (vitals.events_set_aside, "Outbox events that keep failing, and wait for a retry."),
            "queue_depth": (vitals.queue_depth, "Sources that are due, and not being scanned."),
            "queue_wait_seconds": (vitals.queue_wait_seconds, "How long the oldest of them has been due."),
            "scans_running": (vitals.scans_running, "Scans under a live lease."),
            "workers_suspended": (vitals.workers_suspended, "1 while `ladder rqsuspend` holds."),
            "disk_free_mb": (vitals.disk_free_mb, "Megabytes free under the private database."),
            "sources_silent": (health.count_silent(now), "No success for three intervals, and not kept by a reviewer."),
            "decisions_lapsing": (PolicyDecision.objects.lapsing(now).count(), "Within 30 days."),
            "jobs_active": (SearchDocument.objects.filter(status="active").count(), "Active search documents."),
        }
        for name, (value, words) in values.items():
            if value is not None:
                yield GaugeMetricFamily(f"ladder_{name}", words, value)
        recent = Scan.objects.filter(started_at__gte=now - timedelta(hours=1))
        for name, words, rows, label, choices in (
            ("sources", "Sources by status.", Source.objects.all(), "status", Source.Status),
            ("tasks_open", "Open review tasks by kind.", ReviewTask.objects.open(), "kind", ReviewTask.Kind),
            ("scans_last_hour", "Scans that began in the last hour, by state.", recent, "state", Scan.State),
        ):
            gauge = GaugeMetricFamily(f"ladder_{name}", words, labels=[label])
            counts = dict(rows.values_list(label).annotate(count=Count("pk")))
            for choice in choices.values:
                gauge.add_metric([choice], counts.get(choice, 0))
            yield gauge
