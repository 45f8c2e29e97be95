"""A peer: the usual Django scanner. A look-up, an upsert and a verification row for each posting.

Run as `python row_at_a_time.py FOLDER DATABASE_URL BOARD_URL...`.
"""

import sys

import dj_database_url
import django
import requests
from django.conf import settings
from django.db import connection, models
from django.utils import timezone

_, database, *urls = sys.argv[1:]
settings.configure(DATABASES={"default": dj_database_url.parse(database)}, USE_TZ=True)
django.setup()


class Posting(models.Model):
    board = models.TextField()
    external_id = models.BigIntegerField()
    title = models.TextField()
    location = models.TextField()
    department = models.TextField()
    url = models.TextField()
    published = models.DateTimeField()
    content = models.TextField()
    active = models.BooleanField()
    last_seen_at = models.DateTimeField()

    class Meta:
        app_label = "boards"
        unique_together = [("board", "external_id")]


class Verification(models.Model):
    posting = models.ForeignKey(Posting, models.CASCADE)
    at = models.DateTimeField()

    class Meta:
        app_label = "boards"


if not connection.introspection.table_names():
    with connection.schema_editor() as editor:
        editor.create_model(Posting)
        editor.create_model(Verification)

session = requests.Session()
for url in urls:
    now = timezone.now()
    for job in session.get(url, timeout=60).json()["jobs"]:
        key = {"board": url, "external_id": job["id"]}
        posting = Posting.objects.filter(**key).first() or Posting(**key)
        posting.title, posting.location, posting.url = job["title"], job["location"]["name"], job["absolute_url"]
        posting.department = job["departments"][0]["name"] if job["departments"] else ""
        posting.published, posting.content = job["first_published"], job["content"]
        posting.active, posting.last_seen_at = True, now
        posting.save()
        Verification.objects.create(posting=posting, at=now)
    Posting.objects.filter(board=url, last_seen_at__lt=now).update(active=False)
