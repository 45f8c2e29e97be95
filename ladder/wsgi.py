"""The WSGI application, for `ladder serve` or a server of your own."""

import os

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ladder.settings")
application = get_wsgi_application()
# Web threads keep their connections. Scanning processes cannot: they share a pool instead.
connection.settings_dict["CONN_MAX_AGE"] = 600
get_resolver().check()  # Import the views once, before a server forks.
