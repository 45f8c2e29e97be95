"""The peer: the listing as DRF's own guide builds it, with the fields, the rows and the page size of Ladder's.

It has what a competent author would add: an index for its order, a join for the company, and no description in the
list. It checks no permission, counts no requests and looks up no sighting.
"""

from django.db import connection, models
from django.urls import path
from rest_framework import filters, generics, pagination, renderers, serializers

from api.search.parameters import DEFAULT_SIZE
from jobs.models import SearchDocument
from scans.descriptions import texts_of
from scripts.benchmarks.web_data import indexed_afterwards

FACTS = (
    *("level", "program", "terms", "degrees", "department", "employment_type", "locations"),
    *("work_mode", "pay", "sponsorship", "deadline", "posted_at"),
)


class StockCompany(models.Model):
    slug = models.SlugField(max_length=220)
    name = models.TextField()

    class Meta:
        app_label = "stock"


class StockJob(models.Model):
    id = models.UUIDField(primary_key=True)
    title = models.TextField()
    company = models.ForeignKey(StockCompany, models.PROTECT)
    description = models.TextField()
    level = models.TextField()
    program = models.TextField(null=True)  # noqa: DJ001
    terms = models.JSONField()
    degrees = models.JSONField()
    department = models.TextField(null=True)  # noqa: DJ001
    employment_type = models.TextField(null=True)  # noqa: DJ001
    locations = models.JSONField()
    work_mode = models.TextField(null=True)  # noqa: DJ001
    pay = models.JSONField(null=True)
    sponsorship = models.TextField(null=True)  # noqa: DJ001
    deadline = models.DateField(null=True)
    posted_at = models.DateTimeField()
    first_seen_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    status = models.TextField()
    apply_url = models.TextField()

    class Meta:
        app_label = "stock"
        indexes = [models.Index(fields=["-posted_at", "-id"], name="stock_newest")]


class CompanySerializer(serializers.ModelSerializer):
    class Meta:
        model = StockCompany
        fields = ["slug", "name"]


class JobSerializer(serializers.ModelSerializer):
    company = CompanySerializer()

    class Meta:
        model = StockJob
        exclude = ["description"]


class Pages(pagination.PageNumberPagination):
    page_size = DEFAULT_SIZE


class Jobs(generics.ListAPIView):
    queryset = StockJob.objects.select_related("company").defer("description").order_by("-posted_at", "-id")
    serializer_class = JobSerializer
    pagination_class = Pages
    renderer_classes = [renderers.JSONRenderer]
    filter_backends = [filters.SearchFilter]
    search_fields = ["title", "company__name", "description"]


urlpatterns = [path("jobs/", Jobs.as_view())]

FILL = """
    INSERT INTO stock_stockjob (
        id, company_id, description, first_seen_at, last_seen_at, status, apply_url, title, {facts}
    )
    SELECT job_id, company_id, coalesce(revision.text, ''), first_seen_at, first_seen_at, status, apply_to,
        fact.*
    FROM jobs_searchdocument
    LEFT JOIN unnest(%s::bigint[], %s::text[]) AS revision(id, text) ON revision.id = description_id,
        jsonb_to_record(facts) AS fact({typed})
    WHERE company_id > %s
"""


def create() -> None:
    with connection.schema_editor() as editor:
        editor.create_model(StockCompany)
        editor.create_model(StockJob)


def catch_up() -> None:
    """Copy the companies that it lacks, and their jobs, from Ladder's tables."""
    last = StockCompany.objects.aggregate(last=models.Max("pk", default=0))["last"]
    typed = ", ".join(f"{name} {StockJob._meta.get_field(name).db_type(connection)}" for name in ("title", *FACTS))
    described = SearchDocument.objects.filter(company__gt=last).exclude(description=None)
    texts = texts_of(set(described.values_list("description", flat=True)))
    with connection.cursor() as cursor, indexed_afterwards(StockJob._meta.db_table):
        cursor.execute(
            "INSERT INTO stock_stockcompany SELECT id, slug, name FROM sources_company WHERE id > %s", [last]
        )
        cursor.execute(FILL.format(facts=", ".join(FACTS), typed=typed), [list(texts), list(texts.values()), last])
