"""The name and looks that the operator has given the site."""

from typing import Any

from django.db import DatabaseError
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from api.models import SiteSettings


def site_settings() -> SiteSettings:
    """As they are stored now, or the defaults. It costs one query."""
    return SiteSettings.objects.defer("logo_bytes").first() or SiteSettings()


def for_templates(request: HttpRequest) -> dict[str, Any]:
    """Gives every template `site`. Only a page that uses it pays for the query."""
    return {"site": SimpleLazyObject(stored_or_default)}


def stored_or_default() -> SiteSettings:
    """The page that reports an outage needs a name too."""
    try:
        return site_settings()
    except DatabaseError:
        return SiteSettings()
