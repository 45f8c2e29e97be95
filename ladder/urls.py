from django.urls import include, path

from ladder.admin import desk
from ladder.monitoring import probes

urlpatterns = [
    path("admin/rq/", include(desk.rq_urls)),
    path("admin/", desk.urls),
    path("alerts/", include("ladder.alerts.urls")),
    path("healthz", probes.healthz),
    path("metrics", probes.metrics),
    path("", include("api.urls")),
]
