"""Scanning sources because a person asks, and saying how that went."""

from collections.abc import Sequence

from django.utils import timezone

from ladder.actions.on_sources import put_first
from ladder.impact.wording import Report, Tone
from ladder.monitoring import health
from ladder.monitoring.suspension import SUSPENDED, a_worker_is_registered
from ladder.pipeline.scanning import scan_source
from scans.claim import FETCHING_IS_OFF, fetching_is_on
from scans.models import Scan
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted

MOST_SCANNED_HERE = 5
NO_WORKER = (
    "No worker is running, so nothing is scanned until whoever runs this server starts `ladder up`."
    f" Up to {MOST_SCANNED_HERE} sources at a time can be scanned while you wait."
)
ENDINGS: dict[str, str] = {
    Scan.State.QUARANTINED: "was quarantined",
    Scan.State.PARTIAL: "read only a part of the board",
    Scan.State.FAILED: "failed",
    Scan.State.STALE: "was given up",
    Scan.State.REFUSED: "was refused",
}


def scan_now(sources: Sequence[Source]) -> Report:
    """Have the workers scan these next. With no worker to do so, a few are scanned right here."""
    sources = [source for source in sources if not source.is_list]
    if not sources:
        raise Refusal("Jobs from staff or a list have no board to scan.")
    enabled = [source for source in sources if source.is_enabled]
    if not enabled:
        raise Refusal("A paused or retired source is not scanned. Resume it first.")
    vitals = health.vitals(timezone.now())
    has_workers = vitals.scheduler == "running" and (vitals.a_worker_is_active or a_worker_is_registered())
    if has_workers or len(enabled) > MOST_SCANNED_HERE:
        said, warnings = line_up(enabled)
        warnings += [SUSPENDED] if vitals.workers_suspended else []
        warnings += [] if has_workers else [NO_WORKER]
    else:
        scans = [scan for scan in map(scan_source, enabled) if scan]
        said = [outcome_of(scan) for scan in scans if scan.state == Scan.State.COMMITTED]
        warnings = [outcome_of(scan) for scan in scans if scan.state != Scan.State.COMMITTED]
    if left_out := len(sources) - len(enabled):
        warnings.append(
            f"{counted(left_out, 'paused or retired source was', 'paused or retired sources were')} left out."
        )
    return Report(" ".join(said + warnings), Tone.WARNING if warnings else Tone.SUCCESS)


def line_up(sources: list[Source]) -> tuple[list[str], list[str]]:
    """Put them first in line. Returns the sentences that say so, and those that say what will go wrong."""
    in_line = put_first(sources, take_over=False)
    forbidden = sum(not source.may("fetch", timezone.now()) for source in sources)
    said = {
        f"{counted(in_line, 'source is', 'sources are')} first in line for the workers.": in_line > 0,
        f"{counted(len(sources) - in_line, 'source is', 'sources are')} being scanned already.": in_line < len(sources),
    }
    warnings = {
        f"{counted(forbidden, 'source')} will be refused until an operator approves fetching.": forbidden > 0,
        FETCHING_IS_OFF: not fetching_is_on(),
    }
    return those_that_apply(said), those_that_apply(warnings)


def those_that_apply(sentences: dict[str, bool]) -> list[str]:
    return [words for words, applies in sentences.items() if applies]


def outcome_of(scan: Scan) -> str:
    if scan.state == Scan.State.COMMITTED:
        return f"Scanned {scan.source}, and saw {counted(scan.seen, 'posting')}. {scan.message}".strip()
    return f"The scan of {scan.source} {ENDINGS[scan.state]}. {scan.message}".strip()
