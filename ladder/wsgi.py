"""The WSGI application, for `ladder serve` or a server of your own."""

import os
from typing import Any

import django
from django.apps import apps
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ladder.settings")
if not apps.ready:  # Setting up again would replace the logging that `ladder serve` chose.
    django.setup()
application = WSGIHandler()
# Web threads keep their connections. Scanning processes cannot: they share a pool instead.
connection.settings_dict["CONN_MAX_AGE"] = 600
get_resolver().check()  # Import the views once, before a server forks.


@receiver(connection_created)
def tune(connection: Any, **details: Any) -> None:
    """In PostgreSQL's default 4 MB, a bitmap of many matches keeps only their pages, and every description on those
    is read again. Compiling a count takes longer than it saves.
    """
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('work_mem', '32MB', false), set_config('jit', 'off', false)")
