from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from ladder.actions.on_jobs import find_member
from ladder.management.base import LadderCommand, shown, table
from ladder.monitoring.explanation import explain
from sources.text import text


class Command(LadderCommand):
    help = "Say why a job is open or closed, and where each of its fields came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=text, metavar="JOB_ID")

    def handle(self, *args: Any, **options: Any) -> None:
        member = find_member(options["job"])
        merged_from = member.home if member.home != member.job_id else None
        story = {**explain(member.job), "merged_from": merged_from}
        self.report(story, story_lines(story))


def story_lines(story: dict[str, Any]) -> Iterator[str]:
    if story["merged_from"]:
        yield f"Job {story['merged_from']} has merged into this one."
    yield from [f"{story['title']} at {story['company']} ({story['id']})", story["why"], "", "Postings"]
    columns = ["id", "source", "posting", "status", "strikes"]
    yield from table(columns, ([row[name] for name in columns] for row in story["postings"]))
    yield from ["", "Fields"]
    if story["why_level_is_unknown"]:
        yield f"level: unknown. {story['why_level_is_unknown']}"
    for entry in story["fields"]:
        yield from field_lines(entry)
    yield from ["", "Snapshots"]
    origins = {entry["origin"]["snapshot"]: entry["origin"] for entry in story["fields"] if entry.get("origin")}
    for pk, origin in origins.items():
        yield f"{pk}: {origin['url']}"
        yield f"    fetched {origin['fetched_at']:%Y-%m-%d %H:%M} UTC by scan {origin['scan']}"
        yield f"    SHA-256 {origin['sha256']}"
    yield from ["", "History"]
    rows = (
        [f"{e['at']:%Y-%m-%d %H:%M}", e["event"], e["posting"], e["by"] or "", e["detail"]] for e in story["history"]
    )
    yield from table(["time (UTC)", "event", "posting", "by", ""], rows)
    if story["family"]:
        yield from ["", "The same role elsewhere"]
        yield from table(
            ["job", "status", "title", "places"],
            ([j["id"], j["status"], j["title"], j["places"]] for j in story["family"]),
        )


def field_lines(entry: dict[str, Any]) -> Iterator[str]:
    yield f"{entry['field']}: {shown(entry['value'])}"
    if origin := entry.get("origin"):
        where = "the detail page" if origin["row"] is None else f"row {origin['row'] + 1}"
        yield f"    by {entry['rule']} from {entry['read_from']} {shown(entry['raw'])}"
        yield f"    in {where} of snapshot {origin['snapshot']}, read by {origin['adapter']}"
    elif "origin" in entry:
        yield f"    by {entry['rule']}, from bytes that have been pruned"
    elif "follows" in entry:
        yield f"    to go with the {entry['follows']} that {entry['by']} set"
    else:
        yield f"    overridden by {entry['by']} on {entry['at']:%Y-%m-%d}. {text(entry['note'])}"
