from argparse import ArgumentParser
from typing import Any

from ladder.actions import job_verbs
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management import listed_jobs
from ladder.management.base import LadderCommand, add_signer, long_text, table
from ladder.pipeline.listed import with_public_ids
from sources.errors import Refusal
from sources.models import ListedJob
from sources.text import text

USAGE = job_verbs.USAGE | listed_jobs.USAGE


class Command(LadderCommand):
    help = (
        "List a job by hand, or decide about jobs: "
        + "; ".join(f"{verb} {arguments}".strip() for verb, arguments in USAGE.items())
        + "."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE))
        parser.add_argument("words", nargs="*", type=text, metavar="ARGUMENT")
        parser.add_argument("--note", type=long_text, help="why, for the record")
        add_signer(parser)
        listed_jobs.add_job_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verb"] not in ("add", "edit") and (listed_jobs.written_in(options) or options["approve"]):
            raise Refusal("A job's details and --approve go with `job add` and `job edit`.")
        if options["verb"] == "listed":
            self.show_listed()
        elif options["verb"] in listed_jobs.USAGE:
            (document, lines), impact = measure(lambda: listed_jobs.carry_out(options))
            self.report(document, [*lines, in_words(impact)])
        else:
            self.decide(options)

    def show_listed(self) -> None:
        jobs = with_public_ids(ListedJob.objects.select_related("source").order_by("source__key", "pk"))
        rows = [listed_jobs.row_of(job, job.public_id) for job in jobs]
        lines = table(list(rows[0]), (list(row.values()) for row in rows)) if rows else ["No job is on a list."]
        self.report({"jobs": rows}, lines)

    def decide(self, options: dict[str, Any]) -> None:
        note = options["note"] or ""
        outcome, impact = measure(lambda: job_verbs.carry_out(options["verb"], options["words"], options["by"], note))
        self.report({"outcome": outcome}, [outcome, in_words(impact)])
