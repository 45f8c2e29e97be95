"""The name and looks that the operator has given the site."""

from typing import Any
from urllib.parse import urlsplit

from django.db import DatabaseError
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from api.models import SiteSettings

# Where a request keeps the settings that its page was drawn with.
SHOWN = "ladder.site_settings"


def site_settings() -> SiteSettings:
    """As they are stored now, or the defaults. It costs one query."""
    return SiteSettings.objects.defer("logo_bytes").first() or SiteSettings()


def change_site(columns: dict[str, Any]) -> None:
    """Store these columns, as `api.site_values` gives them, and leave the others."""
    SiteSettings.objects.update_or_create(pk=SiteSettings().pk, defaults=columns)


def for_templates(request: HttpRequest) -> dict[str, Any]:
    """Gives every template `site`. Only a page that uses it pays for the query."""
    return {"site": SimpleLazyObject(lambda: settings_for(request))}


def settings_for(request: HttpRequest) -> SiteSettings:
    if SHOWN not in request.META:
        try:
            request.META[SHOWN] = site_settings()
        except DatabaseError:  # The page that reports an outage needs a name too.
            request.META[SHOWN] = SiteSettings()
    shown: SiteSettings = request.META[SHOWN]
    return shown


def allowing_logo(policy: str, request: HttpRequest) -> str:
    """A content policy that also lets in the logo, if this request's page shows one from another site."""
    shown = request.META.get(SHOWN)
    if shown is None or not shown.logo.startswith("https://"):
        return policy
    return policy.replace("img-src ", f"img-src https://{urlsplit(shown.logo).netloc} ")
