from typing import Any

from django import template

from ladder.alerts.models import MailServer

register = template.Library()


@register.inclusion_tag("alerts/offer.html")
def email_form(search: str) -> dict[str, Any]:
    """The form that subscribes to a query string, or nothing while the site sends no e-mail."""
    return {"search": search, "is_on": MailServer.objects.exists()}
