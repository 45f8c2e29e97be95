"""The tests keep their own data, and ignore every inherited setting but the folders of third-party data."""

import os
import tempfile
import uuid
from pathlib import Path

from ladder.config import memory
from ladder.config.environment import isolate

memory.tune()  # As the `ladder` program does.
CAPTURES = os.environ.get("LADDER_CAPTURES", "")
LABELLED = os.environ.get("LADDER_LABELLED", "")
isolate(Path(tempfile.gettempdir()) / f"ladder-test-{uuid.uuid4().hex[:12]}")
os.environ["LADDER_CAPTURES"] = CAPTURES
os.environ["LADDER_LABELLED"] = LABELLED

from ladder.settings import *  # noqa: E402, F403

SECRET_KEY = "for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Or every client would list the static files again.
LADDER_HOST_RATE = 0
LADDER_RETRY_SECONDS = 0
LADDER_CONCURRENCY = 1  # Other threads cannot see into a test's transaction.
