"""One scan from its walk to its commit, with everything that must be written in the same transaction."""

import logging
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from ladder.pipeline import incident_watch, moves
from ladder.pipeline.deferral import Sifter
from ladder.pipeline.propagation import after_commit
from scans.claim import abandon, claim
from scans.commit import commit_scan, fail_scan
from scans.gateway.client import Forbidden
from scans.gateway.waiting import Stopped
from scans.models import Scan
from scans.reading import Reading
from scans.recorder import Overtaken
from scans.walk import Walker
from sources.adapters.types import BrokenResponse
from sources.locks import lock_source
from sources.models import Source
from sources.text import text

State = Scan.State
Summary = dict[str, Any]
log = logging.getLogger(__name__)


def scan_source(source: Source) -> Scan | None:
    scan = claim(source.pk, timezone.now(), only_if_due=False)
    return scan and run_scan(scan)


def run_scan(scan: Scan) -> Scan:
    """Take a claimed scan to its end. A fault in Ladder itself ends it as failed, like any other."""
    if scan.state == State.RUNNING:
        turned_bad_at = scan.source.turned_bad_at
        try:
            if reading := walk(scan):
                commit(scan, reading)
        except Stopped:
            abandon(scan, timezone.now())
            scan.refresh_from_db()
        except (OperationalError, InterfaceError):
            # The database's trouble is not the board's, and must not count against it or its vendor.
            connection.close()
            abandon(scan, timezone.now())
            raise
        except Exception as error:
            log.exception("The scan of %s hit an internal error", scan.source)
            scan.refresh_from_db()  # Drop the counts of a commit that was rolled back.
            if scan.state == State.RUNNING:
                fail(scan, State.FAILED, "internal_error", text(f"{type(error).__name__}: {error}"))
        if scan.source.turned_bad_at not in (None, turned_bad_at):
            incident_watch.watch(scan.source.vendor)
    log.info("scan", extra={"scan": summary(scan)})
    return scan


def summary(scan: Scan) -> Summary:
    return {
        "source": scan.source.name,
        "generation": scan.generation,
        "state": str(scan.state),
        "reason": scan.reason or None,
        **{name: getattr(scan, name) for name in Scan.COUNTS},
        "message": scan.message or None,
    }


def walk(scan: Scan) -> Reading | None:
    walker = Walker(scan)
    try:
        return walker.read()
    except (Forbidden, BrokenResponse) as error:
        fail(scan, walker.state_after(error), error.reason, str(error), walker.seen())
    except Overtaken:
        fail(scan, State.STALE, "overtaken", "")
    return None


def commit(scan: Scan, reading: Reading) -> None:
    with lock_source(scan.source) as source:
        now = timezone.now()
        effects = commit_scan(scan, source, reading, now, sift=Sifter(source.company_id))
        if source.awaited_by_move:
            moves.after_scan(source, scan, effects, now)
        after_commit(source, effects, now)


def fail(scan: Scan, state: State, reason: str, message: str, seen: frozenset[str] = frozenset()) -> None:
    with lock_source(scan.source) as source:
        fail_scan(scan, source, state, reason, message, seen, timezone.now())
