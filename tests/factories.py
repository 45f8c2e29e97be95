"""Rows for tests that need no scan. Whatever a scan would write, such as postings and holds, comes from `rig`."""

import factory
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.text import slugify

from ladder.accounts import role_group
from ladder.actions.on_sources import decide_policy
from ladder.reviews.models import ReviewTask
from sources import policy
from sources.models import Company, Source


class StaffFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence(lambda number: f"staff{number}")
    is_staff = True

    @factory.post_generation
    def role(self, create, role):
        self.groups.add(role_group(role or "viewer"))


class CompanyFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Company

    name = factory.Sequence(lambda number: f"Company {number}")
    slug = factory.LazyAttribute(lambda company: slugify(company.name))


class SourceFactory(factory.django.DjangoModelFactory):
    """A source that has never been scanned. `approved=True` lets it be fetched and published."""

    class Meta:
        model = Source
        skip_postgeneration_save = True

    company = factory.SubFactory(CompanyFactory)
    vendor = "greenhouse"
    token = factory.Sequence(lambda number: f"board{number}")
    key = factory.LazyAttribute(lambda source: source.token.lower())
    created_at = factory.LazyFunction(lambda: timezone.now())
    next_scan_at = factory.SelfAttribute("created_at")

    @factory.post_generation
    def approved(self, create, approved):
        if approved:
            everything = policy.approve(policy.grant(True, True, True))
            decide_policy([self.pk], everything, policy.Signing("tests", "A synthetic source.", timezone.now()))
            self.refresh_from_db()


class ReviewTaskFactory(factory.django.DjangoModelFactory):
    """An open task about an unreachable source, which is the one kind whose evidence needs no scan."""

    class Meta:
        model = ReviewTask

    kind = ReviewTask.Kind.SOURCE_UNREACHABLE
    source = factory.SubFactory(SourceFactory)
    cause = factory.LazyAttribute(lambda task: f"unreachable:{task.source.pk}")
    summary = "No successful scan since 2027-01-01."
    evidence = factory.LazyAttribute(lambda task: {"sources": [task.source.pk]})
    opened_at = factory.LazyFunction(lambda: timezone.now())
