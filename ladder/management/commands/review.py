from argparse import ArgumentParser
from functools import partial
from typing import Any

from ladder.answers import decide
from ladder.impact.measuring import preview
from ladder.management.base import LadderCommand, add_signer, long_text, table
from ladder.reviews.models import ReviewTask
from sources.errors import Refusal

USAGE = "`review list`, `review resolve ID ACTION` or `review undo ID`"


class Command(LadderCommand):
    help = f"List, resolve or undo review tasks: {USAGE}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["list", "resolve", "undo"])
        parser.add_argument("id", nargs="?", type=int, metavar="ID")
        parser.add_argument("action", nargs="?", metavar="ACTION", help="`review list` shows each task's actions")
        parser.add_argument("--note", default=None, type=long_text, help="why, for the record")
        parser.add_argument("--to", default="", metavar="URL", help="the new board, for `move`")
        parser.add_argument(
            "--groups", default="", metavar="A,B,A", help="for `group`: a label for each job, oldest first"
        )
        parser.add_argument("--dry-run", action="store_true", help="say what it would do, and change nothing")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        signature = {"by": options["by"], "note": options["note"] or ""}
        match options["verb"], options["id"], options["action"]:
            case "list", None, None:
                self.list_tasks()
                return
            case "resolve", int(task_id), str(action):
                groups = [label.strip() for label in options["groups"].split(",")] if options["groups"] else []
                change = partial(decide.resolve, task_id, action, to=options["to"], groups=groups, **signature)
            case "undo", int(task_id), None:
                change = partial(decide.undo, task_id, **signature)
            case _:
                raise Refusal(f"Write {USAGE}.")
        if options["dry_run"]:
            decided, _ = preview(change)
            outcome = decided.forecast
        else:
            decided = change()
            outcome = decided.decision.outcome
        self.report({"id": decided.decision.task_id, "action": decided.decision.action, "outcome": outcome}, [outcome])

    def list_tasks(self) -> None:
        tasks: list[dict[str, Any]] = [
            {
                "id": task.pk,
                "kind": task.kind,
                "source": task.source and task.source.name,
                "summary": task.summary,
                "early_career_jobs": task.stake,
                "actions": list(decide.answers_to(task)),
            }
            for task in ReviewTask.objects.open().select_related("source").order_by("-stake", "pk")
        ]
        rows = ([t["id"], t["kind"], t["source"] or "", "|".join(t["actions"]), t["summary"]] for t in tasks)
        lines = table(["id", "kind", "source", "actions", "summary"], rows) if tasks else ["No task is open."]
        self.report({"tasks": tasks}, lines)
