"""The bulk writers store what the ORM would."""

import uuid
from datetime import timedelta

import pytest
from django.contrib.postgres.fields import ArrayField
from django.db import IntegrityError, connection, models
from django.test.utils import isolate_apps
from django.utils import timezone

from sources.db import bulk

both_writers = pytest.mark.parametrize("write", [bulk.insert, bulk.copy])


@pytest.fixture
def model(db):
    """A table with each kind of default that a new column could have."""
    with isolate_apps("sources"):

        class Sample(models.Model):
            name = models.TextField()
            count = models.IntegerField(default=7)
            flag = models.BooleanField(default=True)
            kind = models.CharField(max_length=10, default="plain")
            note = models.TextField(blank=True)
            extra = models.JSONField(default=dict)
            tags = ArrayField(models.CharField(max_length=10), default=list)
            pause = models.DurationField(default=timedelta(hours=1))
            optional = models.IntegerField(null=True, default=3)
            absent = models.IntegerField(null=True)
            by_database = models.IntegerField(db_default=5)
            token = models.UUIDField(default=uuid.uuid4, unique=True)
            created_at = models.DateTimeField(auto_now_add=True)

            class Meta:
                app_label = "sources"

    with connection.schema_editor() as editor:
        editor.create_model(Sample)
    return Sample


def stored(model, name):
    varying = {"id", "name", "token", "created_at"}
    return {column: value for column, value in model.objects.values().get(name=name).items() if column not in varying}


@both_writers
def test_a_column_that_is_left_out_gets_what_the_orm_would_give_it(model, write):
    model.objects.create(name="by the ORM")

    write(model, [{"name": "in bulk"}])

    assert stored(model, "in bulk") == stored(model, "by the ORM")


@both_writers
def test_a_default_that_is_a_function_is_called_for_each_row(model, write):
    write(model, [{"name": "first"}, {"name": "second"}])
    between = timezone.now()
    write(model, [{"name": "third"}])

    assert model.objects.values("token").distinct().count() == 3
    assert model.objects.get(created_at__gte=between).name == "third"


@both_writers
def test_rows_may_give_different_columns_in_any_order(model, write):
    write(model, [{"name": "first", "count": 1}, {"absent": 2, "optional": None, "name": "second"}])

    assert stored(model, "first")["count"] == 1
    assert stored(model, "second")["count"] == 7
    assert stored(model, "second")["absent"] == 2
    assert stored(model, "second")["optional"] is None


def test_replacing_a_row_keeps_the_columns_that_were_not_given(model):
    record = model.objects.create(name="before", count=1)

    bulk.insert(model, [{"id": record.pk, "name": "after"}], on_conflict="replace")

    assert stored(model, "after")["count"] == 1


def test_a_conflict_fails_unless_it_is_to_be_ignored(model):
    record = model.objects.create(name="before")
    rows = [{"id": record.pk, "name": "after"}]

    bulk.insert(model, rows, on_conflict="ignore")

    assert model.objects.get().name == "before"
    with pytest.raises(IntegrityError):
        bulk.insert(model, rows)


def test_created_records_get_their_ids_and_the_databases_defaults(model):
    record = model(name="new", created_at=timezone.now())

    bulk.create([record])

    assert model.objects.get(pk=record.pk).by_database == 5
