"""Every command first asks whether the database matches this Ladder."""

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from ladder.services.ready import pending_migrations, shipped_migrations
from sources.errors import Refusal


def test_the_shipped_migrations_are_those_that_django_loads():
    assert shipped_migrations() == set(MigrationLoader(None).disk_migrations)


def test_a_database_that_lacks_one_migration_is_behind(db):
    assert not pending_migrations()
    [latest] = MigrationLoader(None).graph.leaf_nodes("scans")

    MigrationRecorder(connection).record_unapplied(*latest)

    assert pending_migrations()


def test_a_database_with_an_unknown_migration_is_refused(db):
    MigrationRecorder(connection).record_applied("scans", "9999_later")

    with pytest.raises(Refusal, match="newer"):
        pending_migrations()
