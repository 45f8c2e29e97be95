"""Serves the peer with Ladder's own web server and database settings: `python -m scripts.benchmarks.stock_server`."""

import argparse

import django
from django.conf import settings

from ladder.services import web

parser = argparse.ArgumentParser(description=__doc__)
web.add_address_arguments(parser)
address = parser.parse_args()
django.setup()
settings.ROOT_URLCONF = "scripts.benchmarks.stock_drf"
settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if name.startswith("django.")]  # As `startproject` has it.
web.serve(web.listen(address.host, address.port))
