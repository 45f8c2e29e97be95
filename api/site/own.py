"""What makes the site its operator's own: the about page, the logo and the colours."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from api.addresses import origin_of
from api.models import SiteSettings
from api.site_settings import settings_for

KEPT = {"Cache-Control": "public, max-age=86400"}
# Opened by itself, an SVG file could run scripts with the site's cookies.
IMAGE_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'"


def about(request: HttpRequest) -> HttpResponse:
    context = {"about": as_html(settings_for(request).about), "canonical": f"{origin_of(request)}{request.path}"}
    return render(request, "site/about.html", context)


def as_html(markdown: str) -> str:
    """HTML in it stays text, and so does a link that would run a script."""
    from markdown_it import MarkdownIt  # Slow to import, and only this page needs it.

    return str(MarkdownIt("js-default").disable("image").render(markdown))


def logo(request: HttpRequest) -> HttpResponse:
    stored = SiteSettings.objects.exclude(logo_type="").first()
    if stored is None:
        raise Http404
    return HttpResponse(stored.logo_bytes, stored.logo_type, headers={"Content-Security-Policy": IMAGE_POLICY, **KEPT})


def colours(request: HttpRequest) -> HttpResponse:
    """Pages add the colour to this address, so that a browser never keeps an earlier one."""
    colour = settings_for(request).colour
    if not colour:
        raise Http404
    from api.colours import stylesheet  # Slow to import, and only a site with a colour needs it.

    return HttpResponse(stylesheet(colour), "text/css; charset=utf-8", headers=KEPT)
