from django.urls import include, path

from ladder import probes
from ladder.admin import site

urlpatterns = [
    path("admin/", site.urls),
    path("healthz", probes.healthz),
    path("metrics", probes.metrics),
    path("", include("api.urls")),
]
