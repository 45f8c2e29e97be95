from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.utils import timezone

from ladder.actions import following, job_lists
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.base import LadderCommand, add_signer, long_text
from ladder.management.listed_jobs import signed
from scans.claim import FETCHING_IS_OFF, fetching_is_on
from sources.errors import Refusal
from sources.models import JobList
from sources.source_list.job_values import LEVELS
from sources.text import text

USAGE = "`follow add URL`, `follow list`, `follow remove URL`, `follow read URL` or `follow accept URL`"


class Command(LadderCommand):
    help = f"Read someone's list of postings every day, and add the boards that it names: {USAGE}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["add", "list", "remove", "read", "accept"])
        parser.add_argument("url", nargs="?", metavar="URL", help="a listings.json, a CSV, or a README with tables")
        parser.add_argument(
            "--approve", type=long_text, metavar="REASON", help="approve each board that it adds in the next year"
        )
        parser.add_argument(
            "--publish-rows", type=long_text, metavar="REASON", help="also publish its rows that no board carries"
        )
        parser.add_argument("--level", default="", choices=list(LEVELS), help="for rows whose titles do not show one")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["verb"] != "add" and (options["approve"] or options["publish_rows"] or options["level"]):
            raise Refusal("--approve, --publish-rows and --level go with `follow add`.")
        match options["verb"], options["url"]:
            case "list", None:
                self.show(following.followed())
            case "add", str(url):
                approvals = signed(options, "approve"), signed(options, "publish_rows")
                self.read(following.follow(url, options["by"], *approvals, options["level"]))
            case "read", str(url):
                self.read(following.find_list(url))
            case "remove" | "accept" as verb, str(url):
                change = following.unfollow if verb == "remove" else job_lists.accept_loss
                outcome, impact = measure(partial(change, following.find_list(url), options["by"]))
                self.report({"outcome": outcome}, [outcome, in_words(impact)])
            case _:
                raise Refusal(f"Write {USAGE}.")

    def read(self, job_list: JobList) -> None:
        if not fetching_is_on():
            outcome = f"{job_list} is followed, but was not read. {FETCHING_IS_OFF}"
            self.report(row_of(job_list) | {"outcome": outcome, "boards_added": []}, [outcome])
            return
        read, impact = measure(lambda: following.read_list(job_list))
        job_list.refresh_from_db()
        added = [source.name for source in read.boards_added]
        lines = [read.in_words(), *following.terms_in_words(job_list, timezone.now())]
        lines += [in_words(impact)] if impact else []
        lines += ["`ladder scan` or `ladder up` scans the boards that are approved."] if added else []
        self.report(row_of(job_list) | {"outcome": read.in_words(), "boards_added": added}, lines)
        if read.error:
            self.fail(f"It stays followed and will be tried again. To stop that, `ladder follow remove {job_list}`.")

    def show(self, lists: list[JobList]) -> None:
        lines = []
        for job_list in lists:
            last = (
                f"Read on {job_list.read_at:%Y-%m-%d %H:%M}. {job_list.outcome}"
                if job_list.read_at
                else "Not read yet."
            )
            error = [f"The last attempt failed. {job_list.error}"] if job_list.error else []
            details = [job_list.url, last, *error, *following.terms_in_words(job_list, timezone.now())]
            lines += [job_list.name, *(f"  {text(line)}" for line in details)]
        self.report({"lists": list(map(row_of, lists))}, lines or ["No list is followed."])


def row_of(job_list: JobList) -> dict[str, Any]:
    now = timezone.now()
    return {
        "name": job_list.name,
        "url": job_list.url,
        "approves_boards": following.standing(job_list.board_approval, now) is not None,
        "publishes_rows": following.standing(job_list.row_approval, now) is not None,
        "boards": job_list.boards.count(),
        "jobs": job_list.jobs.current(now).count(),
        "held": job_list.jobs.current(now).filter(is_held=True).count(),
        "read_at": job_list.read_at,
        "next_read_at": job_list.next_read_at,
        "outcome": job_list.outcome or None,
        "error": job_list.error or None,
    }
