"""The verbs of `ladder job` for jobs that no board of ours carries, and what the commands for lists share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from ladder.actions import on_listed_jobs
from ladder.actions.on_listed_jobs import Changed, find_listed
from ladder.management.base import long_text
from sources.errors import Refusal, with_command
from sources.models import ListedJob
from sources.policy import Signing
from sources.source_list.job_values import LEVELS

USAGE = {
    "add": "--company NAME --title TITLE --url URL --approve REASON",
    "edit": "JOB_ID --title TITLE",
    "remove": "JOB_ID",
    "restore": "JOB_ID",
    "revert": "CHANGE",
    "listed": "",
}
# By field, its option and that option's help.
OPTIONS = {
    "company": ("--company", "the employer's name"),
    "title": ("--title", "the job's title"),
    "url": ("--url", "where people apply"),
    "description": ("--description", "plain text or HTML"),
    "until": ("--until", "its last day on the site, as YYYY-MM-DD (default: the deadline, else after 60 days)"),
    "deadline": ("--deadline", "the last day to apply, as YYYY-MM-DD"),
    "posted_at": ("--posted", "when the employer posted it"),
    "terms": ("--terms", "such as 'Summer 2027'"),
    "pay": ("--pay", "such as '$30 an hour'"),
    "sponsorship": ("--sponsorship", "offered, not_offered or citizens_only"),
    "work_mode": ("--work-mode", "remote, hybrid or onsite"),
    "department": ("--department", "the team"),
    "employment_type": ("--employment-type", "such as 'Full-time'"),
}


def add_job_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for add and edit")
    for name, (option, words) in OPTIONS.items():
        group.add_argument(option, dest=name, metavar="TEXT", help=words)
    group.add_argument("--location", action="append", metavar="PLACE", help="give it once for each place")
    group.add_argument("--description-file", type=Path, metavar="FILE", help="a UTF-8 file that holds the description")
    group.add_argument("--level", choices=list(LEVELS), help="for a job whose title does not show it")
    group.add_argument("--approve", type=long_text, metavar="REASON", help="record that it may be published")


def signed(options: dict[str, Any], name: str) -> Signing | None:
    return Signing(options["by"], options[name], timezone.now()) if options[name] else None


def written_in(options: dict[str, Any]) -> dict[str, str]:
    written = {name: options[name] for name in (*OPTIONS, "level") if options[name] is not None}
    if options["location"]:
        written["locations"] = "\n".join(options["location"])
    if path := options["description_file"]:
        try:
            written["description"] = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise Refusal(f"Cannot use {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise Refusal(f"{path} is not UTF-8 text.") from None
    return written


def carry_out(options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Returns the JSON document, and the same in words."""
    by, note, approval = options["by"], options["note"] or "", signed(options, "approve")
    written = written_in(options)
    match options["verb"], options["words"]:
        case "add", []:
            return described(on_listed_jobs.add_job(written, by, note, approval))
        case "edit", [job_id] if written:
            return described(on_listed_jobs.edit_job(find_listed(job_id), written, by, note, approval))
        case "remove", [job_id]:
            return described(on_listed_jobs.remove_job(find_listed(job_id), by, note))
        case "restore", [job_id]:
            return described(on_listed_jobs.restore_job(find_listed(job_id), by, note))
        case "revert", [number] if number.isdecimal():
            outcome = on_listed_jobs.revert(int(number), by)
            return {"outcome": outcome}, [outcome]
    raise Refusal(f"Write `ladder job {options['verb']} {USAGE[options['verb']]}`.")


def described(changed: Changed) -> tuple[dict[str, Any], list[str]]:
    outcome = changed.in_words()
    waiting = changed.waits_for
    document = {"outcome": outcome, "change": changed.change.pk, **row_of(changed.job, changed.public_id)}
    command = f"policy approve {waiting.argument} --reason TEXT" if waiting and waiting.is_enabled else ""
    undoing = f"Its id is {changed.public_id}. `ladder job revert {changed.change.pk}` undoes this."
    return document, [with_command(outcome, command), undoing]


def row_of(job: ListedJob, public_id: object) -> dict[str, Any]:
    return {
        "id": public_id,
        "source": job.source.name,
        "state": job.status(timezone.now()),
        "last_day": job.last_day,
        "title": job.given["title"],
    }
