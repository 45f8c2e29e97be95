from django.urls import include, path

from api.guard import public
from ladder.admin import desk
from ladder.monitoring import probes
from ladder.visitors import views as visitors

urlpatterns = [
    path("admin/rq/", include(desk.rq_urls)),
    path("admin/", desk.urls),
    path("alerts/", include("ladder.alerts.urls")),
    path("healthz", probes.healthz),
    path("metrics", probes.metrics),
    path("suggest/", public(visitors.suggest, takes_posts=True), name="suggest"),
    path("jobs/<str:job_id>/report/", public(visitors.report, takes_posts=True), name="report"),
    path("", include("api.urls")),
]
