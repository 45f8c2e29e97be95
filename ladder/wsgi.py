"""The WSGI application, for `ladder serve` or a server of your own."""

import os

import django
from django.apps import apps
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ladder.settings")
if not apps.ready:  # Setting up again would replace the logging that `ladder serve` chose.
    django.setup()
application = WSGIHandler()
# Web threads keep their connections. Scanning processes cannot: they share a pool instead.
connection.settings_dict["CONN_MAX_AGE"] = 600
get_resolver().check()  # Import the views once, before a server forks.
