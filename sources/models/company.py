from django.db import models


class Company(models.Model):
    """An employer. Its row is also the lock that every writer of presence, identity or jobs takes first."""

    slug = models.SlugField(max_length=220, unique=True, allow_unicode=True)
    name = models.CharField(max_length=200)
    name_is_guess = models.BooleanField(default=False, help_text="Made from a token; the board may correct it.")
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="former", help_text="Set on a former slug."
    )
    renamed = models.BooleanField(default=False, help_text="It was never a company of its own, only this slug.")

    class Meta:
        verbose_name_plural = "companies"

    def __str__(self) -> str:
        return self.name
