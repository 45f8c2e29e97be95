"""Confirming what a form on a record's page asks for."""

from collections.abc import Callable, Sequence

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from ladder.admin.base import ReadOnlyAdmin, back_to, page_of
from ladder.impact.measuring import preview
from ladder.impact.wording import in_words
from sources.errors import Refusal


def ask(
    pages: ReadOnlyAdmin,
    request: HttpRequest,
    record: Model,
    question: str,
    change: Callable[[], object],
    effects: Sequence[str] = (),
    *,
    quoted: bool = False,
) -> HttpResponse | None:
    """The page that shows what `change` will do, and posts the same form again. None once the user has confirmed.

    With `quoted`, the page also shows the words that `change` returns.
    """
    if "confirmed" in request.POST:
        return None
    try:
        said, impact = preview(change)
    except Refusal as refusal:
        messages.warning(request, str(refusal))
        return back_to(record)
    if quoted:
        effects = [*effects, str(said)]
    return pages.page(
        request,
        "admin/confirm.html",
        question,
        effects=[*effects, in_words(impact, future=True)],
        repeated=[(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"],
        back=page_of(record),
    )
