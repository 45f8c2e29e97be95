"""A compiled query gives what the ORM would, or raises."""

import time
import uuid
from datetime import timedelta

import pytest
from django.conf import settings
from django.db.models import Count, F, Q
from django.utils import timezone

from sources.db.compiled import NotCompilable, compiled
from sources.models import Source
from tests.factories import CompanyFactory, SourceFactory

sources = Source.objects

USES_OF_AN_ARGUMENT = {
    "truth": lambda pk: sources.filter(verified=bool(pk)),
    "equality": lambda pk: sources.filter(verified=pk == 1),
    "order": lambda pk: sources.filter(pk=max(pk, 1)),
    "membership": lambda pk: sources.filter(verified=pk in {1, 2}),
    "iteration": lambda ids: sources.filter(pk__any=sorted(ids)),
    "length": lambda ids: sources.filter(cost=len(ids)),
    "item": lambda ids: sources.filter(pk=ids[0]),
    "f-string": lambda token: sources.filter(token=f"{token}"),
    "str": lambda token: sources.filter(token=str(token)),
    "addition": lambda pk: sources.filter(pk=1 + pk),
    "subtraction": lambda now: sources.filter(created_at=now - timedelta(days=1)),
}
BRANCHES = {
    "if": lambda pk: sources.filter(pk=pk) if pk else sources.all(),
    "is None": lambda pk: sources.all() if pk is None else sources.filter(pk=pk),
    "a setting": lambda pk: sources.all() if settings.LADDER_LIVE else sources.filter(pk=pk),
}
VARYING_CONSTANTS = {
    "the time": lambda: sources.due(timezone.now()),
    "part of the time": lambda: sources.filter(cost=timezone.now().year),
    "seconds": lambda: sources.filter(cost__lt=int(time.time())),
    "a random value": lambda: sources.filter(token=uuid.uuid4().hex),
    "a setting": lambda: sources.filter(interval=settings.LADDER_LEASE),
    "a list": lambda: sources.filter(pk__any=[1, 2]),
}
SHAPES = {
    "select_related": lambda: sources.select_related("company"),
    "prefetch_related": lambda: sources.prefetch_related("scans"),
    "annotate": lambda: sources.annotate(scan_count=Count("scans")),
    "values": lambda: sources.values("pk"),
    "flat": lambda: sources.values_list("pk", flat=True),
    "named": lambda: sources.values_list("pk", named=True),
    "only": lambda: sources.only("token"),
    "defer": lambda: sources.defer("token"),
    "union": lambda: sources.union(sources.all()),
    "slice": lambda: sources.all()[:1],
}
SIGNATURES = {
    "default": lambda pk=1: sources.filter(pk=pk),
    "keyword": lambda *, pk: sources.filter(pk=pk),
    "any number": lambda *ids: sources.filter(pk__any=ids),
}


def cases(builders):
    return pytest.mark.parametrize("build", builders.values(), ids=builders.keys())


@pytest.fixture
def boards(db):
    company = CompanyFactory(name="Acme")
    return [
        SourceFactory(company=company, vendor="lever", token="one", discovered_from=["a page"]),
        SourceFactory(company=company, vendor="lever", token="two", status=Source.Status.PAUSED),
    ]


def test_instances_are_those_of_the_orm_for_each_argument(boards):
    by_token = compiled(lambda token: sources.filter(token=token))

    for board in boards:
        [found] = by_token(board.token)
        for field in Source._meta.concrete_fields:
            assert getattr(found, field.attname) == getattr(board, field.attname)


def test_choices_arrays_and_a_repeated_argument_work(boards):
    def build(ids, now):
        in_time = Q(created_at__lte=now) & Q(next_scan_at__lte=now) & Q(key=F("token"))
        return sources.enabled().filter(in_time, pk__any=ids).values_list("token", "company__name")

    query, ids = compiled(build), [board.pk for board in boards]

    assert query(ids, timezone.now()) == [("one", "Acme")]
    assert query(ids, timezone.now() - timedelta(days=1)) == []
    assert query([], timezone.now()) == []


@cases(USES_OF_AN_ARGUMENT)
def test_looking_at_an_argument_raises(db, build):
    with pytest.raises(NotCompilable, match="has no value yet"):
        compiled(build)(1)


@cases(BRANCHES)
def test_a_branch_raises(build):
    with pytest.raises(NotCompilable, match="cannot branch"):
        compiled(build)


@cases(VARYING_CONSTANTS)
def test_a_value_that_could_vary_is_never_baked_in(db, build):
    with pytest.raises(NotCompilable, match="Pass it as an argument"):
        compiled(build)()


@cases(SHAPES)
def test_rows_of_a_shape_that_it_cannot_give_raise(db, build):
    with pytest.raises(NotCompilable, match="cannot use"):
        compiled(build)()


@cases(SIGNATURES)
def test_only_plain_positional_arguments_can_be_declared(build):
    with pytest.raises(NotCompilable, match="must be a positional argument"):
        compiled(build)


def test_a_call_by_keyword_or_with_none_raises(db):
    by_id = compiled(lambda pk: sources.filter(pk=pk))

    with pytest.raises(NotCompilable, match="by position"):
        by_id(pk=1)
    with pytest.raises(NotCompilable, match="cannot be None"):
        by_id(None)


@pytest.mark.parametrize("lookup", ["token__in", "token__contains", "token__iexact", "discovered_from__overlap"])
def test_a_lookup_that_prepares_its_value_in_python_is_refused(db, lookup):
    query = compiled(lambda value: Source.objects.exclude(**{lookup: value}))

    with pytest.raises(NotCompilable, match="can only compare"):
        query(["acme"])


def test_a_record_is_refused_as_an_argument(db):
    query = compiled(lambda source_id: Source.objects.filter(pk=source_id))

    with pytest.raises(NotCompilable, match="Pass its id"):
        query(Source(pk=1))
