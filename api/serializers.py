"""The publication boundary: a response holds the fields named here, and nothing else.

The OpenAPI document, the CSV's columns and `ladder export` all follow these classes. They need an `origin` in their
context. Dates have `format=None`, so the renderer writes them, each in the time zone that it came with.
"""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers
from rest_framework.fields import SkipField

from api import changes
from api.search import facets, families
from sources.facts.pay import PERIODS
from sources.facts.summary import WORK_MODES, Category, Degree, Level, OpenEnd, Program, Sponsorship

Serializer = serializers.Serializer[Any]


class AddressField(serializers.URLField):
    """A path on this site, shown as a whole address."""

    def to_representation(self, path: str) -> str:
        return f"{self.context['origin']}{path}"


class AmountField(serializers.FloatField):
    """A whole amount stays whole: 40, not 40.0."""

    def to_representation(self, amount: Any) -> Any:
        return amount


class CodeField(serializers.ChoiceField):
    def __init__(self, codes: Iterable[str], **options: Any) -> None:
        super().__init__([str(code) for code in codes], **options)


class NameField(serializers.CharField):
    """An empty name is shown as null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, name: str) -> Any:
        return name or None


class EmployerSerializer(Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()


class LocationSerializer(Serializer):
    text = serializers.CharField()
    city = serializers.CharField(allow_null=True)
    region = serializers.CharField(allow_null=True)
    country = serializers.CharField(allow_null=True, help_text="ISO alpha-2.")


class PaySerializer(Serializer):
    min = AmountField(allow_null=True)
    max = AmountField(allow_null=True)
    currency = serializers.CharField(allow_null=True)
    period = CodeField(PERIODS, allow_null=True)


class JobSerializer(Serializer):
    id = serializers.CharField(help_text="Opaque. It survives edits, closing and reopening.")
    title = serializers.CharField(source="facts.title")
    company = EmployerSerializer()
    level = CodeField(Level, source="facts.level")
    program = CodeField(Program, source="facts.program", allow_null=True)
    terms = serializers.ListField(source="facts.terms", child=serializers.CharField(help_text="Such as Summer 2027."))
    degrees = serializers.ListField(source="facts.degrees", child=CodeField(Degree))
    department = serializers.CharField(source="facts.department", allow_null=True)
    employment_type = serializers.CharField(source="facts.employment_type", allow_null=True)
    locations = LocationSerializer(source="facts.locations", many=True)
    work_mode = CodeField(WORK_MODES, source="facts.work_mode", allow_null=True)
    pay = PaySerializer(source="facts.pay", allow_null=True)
    sponsorship = CodeField(Sponsorship, source="facts.sponsorship", allow_null=True)
    deadline = serializers.DateField(source="facts.deadline", format=None, allow_null=True)
    posted_at = serializers.DateTimeField(source="facts.posted_at", format=None, allow_null=True)
    first_seen_at = serializers.DateTimeField(format=None)
    last_seen_at = serializers.DateTimeField(format=None, help_text="It changes without an entry in the change feed.")
    status = CodeField(["active", "expired"])
    url = AddressField(source="path")
    apply_url = AddressField(
        source="apply_path", allow_null=True, help_text="A redirect to the employer, where permitted."
    )
    # New fields go last, so that the CSV's columns keep their places.
    categories = serializers.ListField(
        source="facts.categories", child=CodeField(Category), help_text="At most two, the likelier first."
    )
    graduation_years = serializers.ListField(source="facts.graduation_years", child=serializers.IntegerField())
    experience_years = serializers.IntegerField(
        source="facts.experience_years", allow_null=True, help_text="The fewest years that it requires."
    )
    graduation_open = CodeField(
        OpenEnd, source="facts.graduation_open", allow_null=True, help_text="Which other years it also takes."
    )


class FamilySerializer(Serializer):
    size = serializers.IntegerField(help_text="How many of the family's jobs match, with this one.")
    others = JobSerializer(many=True, help_text=f"The first {families.MOST_OTHERS} of the others.")

    def get_attribute(self, job: Any) -> Any:
        if job.family is None:
            raise SkipField
        return job.family


class ListedJobSerializer(JobSerializer):
    family = FamilySerializer(required=False, help_text="Only under `group=family`.")


class JobInFullSerializer(JobSerializer):
    description_html = serializers.CharField(allow_null=True, help_text="Sanitised, and without links.")


class ClosedJobSerializer(JobSerializer):
    detail = serializers.SerializerMethodField()

    def get_detail(self, job: object) -> str:
        return "This job has closed."


class MergedSerializer(Serializer):
    merged_into = serializers.CharField()


class ProblemSerializer(Serializer):
    detail = serializers.CharField()


class ChangeSerializer(Serializer):
    kind = CodeField(changes.KINDS)
    id = serializers.CharField(source="job_id", help_text="The job's.")
    at = serializers.DateTimeField(format=None)
    backfill = serializers.BooleanField(help_text="From its source's first scan or a wider scope, so not news.")
    merged_into = serializers.CharField(allow_null=True)
    job = JobSerializer(allow_null=True, help_text="Its listing entry now, or null if it has none.")


class CompanySerializer(EmployerSerializer):
    jobs = serializers.IntegerField()
    internships = serializers.IntegerField()
    new_grad_jobs = serializers.IntegerField()
    url = AddressField(source="path")


class PlaceSerializer(Serializer):
    label = serializers.CharField(help_text="As `near` takes it.")  # type: ignore[assignment]
    city = NameField(help_text="Null for a whole region or country.")
    region = NameField()
    country = serializers.CharField(help_text="ISO alpha-2.")


class PlacesSerializer(Serializer):
    results = PlaceSerializer(many=True)


class FacetValueSerializer(Serializer):
    value = serializers.CharField(help_text="As its filter takes it.")
    label = serializers.CharField()  # type: ignore[assignment]
    count = serializers.IntegerField()


class SpellingSerializer(Serializer):
    q = serializers.CharField()
    count = serializers.IntegerField(help_text="The jobs that it finds, with the search's other filters.")


class RemovalSerializer(Serializer):
    filter = serializers.CharField()
    parameters = serializers.ListField(child=serializers.CharField(), help_text="What to leave out of the address.")
    count = serializers.IntegerField(help_text="The jobs that match without it.")


class AdviceSerializer(Serializer):
    spelling = SpellingSerializer(allow_null=True)
    shorter = SpellingSerializer(many=True, help_text="`q` without one thing that it asks for. The best first.")
    removals = RemovalSerializer(many=True, help_text="The most helpful first, and `q` last.")
    estimated = serializers.BooleanField(
        help_text="Whether any count came from a sample. Advice that adds only a few jobs can then be missing."
    )
    note = serializers.CharField(allow_null=True, help_text="For a person, about a part of `q` that was left out.")


class ByFilterSerializer(Serializer):
    def get_fields(self) -> dict[str, Any]:
        return {name: FacetValueSerializer(many=True) for name in facets.NAMES}


class FacetsSerializer(Serializer):
    total = serializers.IntegerField()
    families = serializers.IntegerField(allow_null=True, help_text="With `group=family`, the number of results.")
    facets = ByFilterSerializer()
    more = serializers.DictField(
        child=serializers.IntegerField(), help_text="By filter, how many rarer values are not listed."
    )
    estimated = serializers.ListField(
        child=serializers.CharField(),
        help_text="Which of `total`, `families` and the filters were counted in a sample.",
    )
