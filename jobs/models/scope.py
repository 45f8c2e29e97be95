from django.contrib.postgres.fields import ArrayField
from django.db import models


class Scope(models.Model):
    """Which jobs are published. There is at most one row, and without it every job is."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    query = models.TextField(default="", help_text="A query string of the API's filters. Empty means everything.")
    levels_left_out = ArrayField(models.TextField(), default=list, help_text="No job at these can match the query.")
    company_ids = ArrayField(models.BigIntegerField(), default=list, help_text="What its slugs meant when it was set.")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="scope_is_one_row")]
