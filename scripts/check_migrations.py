"""Fails if a model has changed without a migration. It needs no database."""

import os
import sys

import django
from django.apps import apps
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

os.environ["DJANGO_SETTINGS_MODULE"] = "ladder.settings"
django.setup()
loader = MigrationLoader(None)
if conflicts := loader.detect_conflicts():
    sys.exit(f"Two migrations have the same parent: {conflicts}. Renumber the newer one.")
if missing := MigrationAutodetector(loader.project_state(), ProjectState.from_apps(apps)).changes(loader.graph):
    sys.exit(f"Migrations are missing for {', '.join(missing)}. Run `ladder makemigrations`.")
print("No migration is missing.")
