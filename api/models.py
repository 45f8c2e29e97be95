import re

from django.contrib.postgres.fields import ArrayField
from django.db import models

EMAIL_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;)]", re.IGNORECASE)


class Allowance(models.Model):
    """One client's requests in its current window. The table is unlogged: a crash only starts the counts again."""

    client = models.TextField(primary_key=True)
    ends_at = models.DateTimeField()
    used = models.BigIntegerField()


class UnseenList(models.Model):
    """The jobs with a deadline ahead that were long unseen when some traversal began. Its cursors name this row."""

    digest = models.BigIntegerField(primary_key=True)
    job_ids = ArrayField(models.UUIDField())
    used_at = models.DateTimeField()


class SiteSettings(models.Model):
    """How the site presents itself. There is at most one row, and `site_settings` reads it."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    name = models.TextField(default="Ladder")
    tagline = models.TextField(default="")
    about = models.TextField(default="", help_text="Markdown.")
    contact = models.TextField(default="", help_text="One line, such as an e-mail address or a web address.")
    colour = models.TextField(default="", help_text="As #rrggbb.")
    embed_origins = ArrayField(models.TextField(), default=list, help_text="The sites that may frame the list.")
    logo = models.TextField(default="", help_text="Its address: our own path, or an image on another site.")
    logo_type = models.TextField(default="", help_text="The media type of `logo_bytes`.")
    logo_bytes = models.BinaryField(default=b"")

    class Meta:
        verbose_name = verbose_name_plural = "site settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="site_settings_are_one_row")]

    @property
    def contact_email(self) -> str:
        """The e-mail address in the contact, if it holds one."""
        found = None if self.contact_page else EMAIL_ADDRESS.search(self.contact)
        return found[0] if found else ""

    @property
    def contact_page(self) -> str:
        found = WEB_ADDRESS.search(self.contact)
        return found[0] if found else ""

    @property
    def contact_link(self) -> str:
        return f"mailto:{self.contact_email}" if self.contact_email else self.contact_page


class ClickCount(models.Model):
    """How often one job's apply link was followed on one day. Nothing about who followed it is kept."""

    # Unchecked, so that a click never waits for a scan that has locked the job. Jobs are never deleted.
    job = models.ForeignKey("jobs.Job", models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    day = models.DateField(db_index=True)
    clicks = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "day"], name="click_count_is_one")]
