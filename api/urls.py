from django.urls import path, re_path

from api import feeds, views
from api.guard import public
from api.site import embed, employers, job, listing, own, sitemap

urlpatterns = [
    path("", public(listing.jobs), name="jobs"),
    path("jobs/<str:job_id>/", public(job.page), name="job"),
    path("jobs/<str:job_id>/apply/", public(job.apply), name="apply"),
    path("companies/", public(employers.index), name="companies"),
    path("companies/<str:slug>/", public(employers.page), name="company"),
    path("about/", public(own.about), name="about"),
    path("logo", public(own.logo), name="logo"),
    path("colours.css", public(own.colours), name="colours"),
    path("embed/", public(embed.page), name="embed"),
    path("robots.txt", public(sitemap.robots)),
    path("sitemap.xml", public(sitemap.index)),
    path("sitemap-companies.xml", public(sitemap.of_companies)),
    re_path(r"^sitemap-jobs(?:-(?P<ending>[0-9a-f]{1,3}))?\.xml\Z", public(sitemap.of_jobs), name="sitemap-jobs"),
    path("feeds/jobs.atom", public(feeds.atom), name="atom"),
    path("feeds/deadlines.ics", public(feeds.calendar), name="calendar"),
    path("feeds/jobs.csv", public(feeds.spreadsheet), name="csv"),
    path("api/v1/jobs/", public(views.JobList.as_view())),
    path("api/v1/jobs/<str:id>/", public(views.JobDetail.as_view())),
    path("api/v1/changes/", public(views.ChangeList.as_view())),
    path("api/v1/companies/", public(views.CompanyList.as_view())),
    path("api/v1/companies/<str:slug>/", public(views.CompanyDetail.as_view())),
    path("api/v1/facets/", public(views.FacetList.as_view()), name="facets"),
    path("api/v1/advice/", public(views.AdviceDetail.as_view()), name="advice"),
    path("api/v1/places/", public(views.PlaceList.as_view()), name="places"),
    path("api/v1/schema/", public(views.openapi), name="schema"),
    path("api/v1/docs/", public(views.docs), name="docs"),
    re_path(r"^api/[\s\S]*/\Z", public(views.not_found)),
]
