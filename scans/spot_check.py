"""Asking the vendor about a few postings now, for a reviewer. It changes no presence."""

from django.db.models import QuerySet
from django.utils import timezone

from scans import held_checks, holds
from scans.claim import require_permission
from scans.followup import checks
from scans.followup.asking import Asker, can_ask
from scans.gateway.client import Forbidden
from scans.models import Hold, Occurrence, Scan
from scans.reading import CheckResult
from scans.recorder import Recorder
from scans.replay import reading_of
from sources.adapters.types import BrokenResponse
from sources.errors import Refusal
from sources.locks import lock_source
from sources.models import Source

POSTINGS_CHECKED = 3


def sample(hold: Hold) -> QuerySet[Occurrence]:
    """From the start, the middle and the end of what is held."""
    spread = {hold.held[(len(hold.held) - 1) * step // (POSTINGS_CHECKED - 1)] for step in range(POSTINGS_CHECKED)}
    return Occurrence.objects.filter(pk__any=spread).order_by("pk")


def ask(source: Source, scan: Scan, postings: dict[str, Occurrence]) -> dict[str, CheckResult]:
    """The requests are stored with this earlier scan, whose pages give the live postings to compare with."""
    recorder = Recorder(scan, fenced=False)
    try:
        require_permission(source, timezone.now())
        asker = Asker(source, reading_of(scan), recorder.gateway(), recorder)
        checks.check(asker, [(key, posting.ref) for key, posting in postings.items()], POSTINGS_CHECKED)
    except (Forbidden, BrokenResponse) as error:
        raise Refusal(f"The vendor was not asked. {error}") from None
    return asker.reading.checks


def check_one(posting: Occurrence) -> CheckResult:
    """For a posting that a visitor has reported. Its answer counts towards no closure."""
    source = posting.source
    scan = source.scans.filter(state__in=[Scan.State.COMMITTED, Scan.State.QUARANTINED]).order_by("started_at").last()
    if scan is None:
        raise Refusal("The vendor was not asked, because no scan of this board is stored.")
    return ask(source, scan, {posting.external_id: posting}).get(posting.external_id, CheckResult.NONE)


def check(source: Source, hold: Hold) -> None:
    """The same check as a scan's: "gone" is believed only beside a live posting of the board."""
    scan = source.scans.filter(state=Scan.State.QUARANTINED).order_by("started_at").last()
    if scan is None or not can_ask(source):
        raise Refusal("These postings cannot be asked for one by one.")
    postings = {posting.external_id: posting for posting in sample(hold)}
    results = ask(source, scan, postings)
    with lock_source(source) as source:
        current = holds.current_hold(source)  # A scan may have changed it meanwhile.
        still_held = set(current.held if current else ())
        answers = {postings[key].pk: answer for key, answer in results.items()}
        held_checks.record({pk: answer for pk, answer in answers.items() if pk in still_held}, timezone.now())
