from django.urls import include, path

from ladder.admin import site

urlpatterns = [path("admin/", site.urls), path("", include("api.urls"))]
