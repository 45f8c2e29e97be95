import shlex
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from jobs.projector import BATCH, project, project_batch
from ladder.actions import following, report_checks
from ladder.actions.on_sources import make_due, put_first
from ladder.alerts.rounds import Rounds, Tally
from ladder.maintenance import upkeep
from ladder.management.base import LadderCommand, progress_bar, table
from ladder.monitoring import notifications
from ladder.monitoring.suspension import SUSPENDED, workers_are_suspended
from ladder.pipeline import renewal
from ladder.pipeline.scanning import Summary
from ladder.reviews.models import ReviewTask
from ladder.services.ready import ensure_redis
from ladder.workers import processes
from ladder.workers.planning import plan_looks
from ladder.workers.pool import ScanPool, ScanResult
from ladder.workers.tasks import wake_workers
from scans.models import Scan
from sources.errors import Refusal, with_command
from sources.models import Source
from sources.plurals import counted
from sources.registry import find_sources

PUBLISH_EVERY_SECONDS = 0.25
# A longer run lists only the scans that have something to say.
SHOWN_IN_FULL = 40
POLICY_VERBS = {"no_acquisition": "approve", "robots": "exempt"}


class Command(LadderCommand):
    help = "Scan sources now, then run the age backstop and publish."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="*", metavar="SOURCE", help="vendor:token; every enabled one if none")
        parser.add_argument("--due", action="store_true", help="only those whose time has come")
        parser.add_argument("--queue", action="store_true", help="hand the work to the workers of `ladder up`")

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["sources"] and not options["queue"]:  # First, so that the boards which they add are scanned too.
            for read in following.read_due_lists(leeway=following.LEEWAY):
                self.say(read.in_words())
            report_checks.check_due_reports()
            if options["due"]:
                take_due_looks()
        sources = choose(options["sources"], options["due"])
        if options["queue"]:
            self.hand_over(sources, options["due"], by_name=bool(options["sources"]))
        else:
            self.scan(sources, options["due"])

    def hand_over(self, sources: list[Source], only_due: bool, by_name: bool) -> None:
        ensure_redis()
        if by_name and not only_due:
            put_first(sources, take_over=True)
        elif not only_due:
            make_due(sources, asked=True)
        wake_workers()
        lines = [f"Queued {counted(len(sources), 'source')} for the workers of `ladder up`."]
        if workers_are_suspended():
            lines.append(with_command(SUSPENDED, "rqresume"))
        self.report({"scans": [], "aged_out": 0, "errors": [], "queued": len(sources)}, lines)

    def scan(self, sources: list[Source], only_due: bool) -> None:
        # A program that calls this command may have threads, and a transaction, that a child process cannot share.
        results = run(sources, only_due, may_fork=self.from_shell)
        scans = [result.scan for result in results if result.scan]
        project()
        sweep = upkeep.run_upkeep(try_due_first=True)
        sweep.errors += upkeep.complete_admitted().errors
        project()
        sweep.errors += renew()
        alerts = Tally()
        with sweep.step("Sending alerts"):
            alerts = Rounds(patient=False).run()
        notifications.send_pending(patient=False)
        errors = [f"{result.source}: {result.error}" for result in results if result.error] + sweep.errors
        document = {"scans": scans, "aged_out": sweep.expired, "errors": errors}
        if alerts.delivered or alerts.failures:
            document["alerts"] = alerts
        self.report(document, [*scan_lines(scans, sweep.expired, tried=bool(errors)), *alerts.lines()])
        if errors:
            self.fail(errors[0])
        if scans and all(scan["state"] == Scan.State.REFUSED for scan in scans):
            self.fail(f"Every scan was refused. {message_of(scans[0])}")


def take_due_looks() -> None:
    """An installation that has no scheduler looks here. The scans that this brings forward are then due."""
    plan_looks()
    sources = list(Source.objects.due_for_look(timezone.now()))
    pool = ScanPool(only_if_due=True, threads=min(settings.LADDER_CONCURRENCY, len(sources)))
    pool.add_looks(sources)
    for _ in pool.run():
        pass


def renew() -> list[str]:
    """After an upgrade, an installation that has no scheduler renews its stored jobs here. Returns the errors."""
    outdated = renewal.outdated_companies()
    if not outdated:
        return []
    with progress_bar(len(outdated), "company") as advance:
        return upkeep.renew_outdated(advance).errors


def message_of(scan: Summary) -> str:
    """A scan's message is stored, and shown in the admin too, so only this adds the command that it calls for."""
    verb = POLICY_VERBS.get(scan["reason"])
    command = f"policy {verb} {shlex.quote(scan['source'])} --reason TEXT" if verb else ""
    return with_command(scan["message"] or "", command)


def choose(names: list[str], only_due: bool) -> list[Source]:
    if not names:
        sources = Source.objects.due(timezone.now()) if only_due else Source.objects.enabled()
        return list(sources.order_by("pk"))
    named = find_sources(names)
    for source in named:
        if source.is_list:
            raise Refusal(f"{source} holds jobs from staff or a list, and has no board to scan.")
        if not source.is_enabled:
            raise Refusal(f"{source} is {source.status}. Resume it in the admin to scan it.")
    return named


def run(sources: list[Source], only_due: bool, *, may_fork: bool) -> list[ScanResult]:
    """Scan, and publish meanwhile."""
    process_count = processes.processes_for(sources) if may_fork else 1
    steps = (
        processes.scan_in_processes(sources, only_due, process_count)
        if process_count > 1
        else processes.scan_in_threads(sources, only_due, settings.LADDER_CONCURRENCY)
    )
    results = {}
    publish_at = time.monotonic() + PUBLISH_EVERY_SECONDS
    with closing(steps), progress_bar(len(sources), "board") as advance:
        for result in steps:
            if result:
                results[result.source_id] = result
                advance()
            if time.monotonic() > publish_at:
                outbox_is_drained = publish_some() < BATCH
                if outbox_is_drained:
                    publish_at = time.monotonic() + PUBLISH_EVERY_SECONDS
    return [results[source.pk] for source in sources]


def publish_some() -> int:
    """A lost connection must not end the scans. The events stay in the outbox for the next try."""
    try:
        return project_batch(timezone.now(), wait=False)
    except (OperationalError, InterfaceError):
        connection.close()
        return 0


def scan_lines(scans: list[Summary], aged_out: int, *, tried: bool) -> Iterator[str]:
    shown = [scan for scan in scans if scan["reason"] or len(scans) <= SHOWN_IN_FULL]
    if shown:
        columns = ["source", "state", *Scan.COUNTS]
        yield from table([*columns, ""], ([*(scan[name] for name in columns), message_of(scan)] for scan in shown))
        yield ""
    if scans:
        states = Counter(scan["state"] for scan in scans)
        yield f"Scans: {', '.join(f'{count} {state}' for state, count in states.most_common())}."
    elif not tried:
        yield (
            "No source was due."
            if Source.objects.enabled().exists()
            else "No source is enabled. Add one with `ladder add_source URL`."
        )
    totals = [f"{sum(scan[name] for scan in scans)} {name}" for name in Scan.COUNTS]
    yield f"Postings: {', '.join(totals)}, {aged_out} aged out."
    if open_tasks := ReviewTask.objects.queue().count():
        yield f"{counted(open_tasks, 'task waits', 'tasks wait')} for a person: `ladder review list`."
