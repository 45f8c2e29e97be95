from django.urls import path

from api import pages, views

urlpatterns = [
    path("", pages.job_list, name="jobs"),
    path("jobs/<str:job_id>/", pages.job_page, name="job"),
    path("jobs/<str:job_id>/apply/", pages.apply, name="apply"),
    path("api/v1/jobs/", views.JobList.as_view()),
    path("api/v1/jobs/<str:job_id>/", views.JobDetail.as_view()),
]
