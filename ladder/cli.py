"""The `ladder` program: Django's command line, with servers started on demand and errors in one line."""

import gc
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from ladder.config import memory
from ladder.config.environment import data_folder, isolate
from sources.errors import Refusal, with_command

# The commands of Django and its apps that need a server. Ladder's see to that themselves.
NEED_SERVER = {"migrate", "makemigrations", "showmigrations", "dbshell"}
NEED_TABLES = {"axes_reset", "shell", "createsuperuser", "changepassword", "clearsessions", "dumpdata", "runserver"}
NEED_REDIS = {"rqstats"}
# django-rq's ways to start a process skip the checks of the database that Ladder's own make.
REPLACED = {"rqworker": "worker", "rqworker-pool": "up", "rqscheduler": "scheduler", "rqcron": "scheduler"}


def main() -> None:
    memory.tune()
    # An employer's name must not fail on a terminal that lacks its letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with errors_in_one_line():
            run(sys.argv[1:] or ["help"])
    finally:
        gc.freeze()  # Or leaving would take a last look at every object.


def run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "ladder.settings"
    if arguments[0] == "demo":
        isolate(data_folder() / "demo")
    gc.disable()  # Start-up makes many objects that are there to stay, and next to no garbage.
    django.setup()
    gc.freeze()
    gc.enable()
    if arguments in (["help"], ["--help"], ["-h"]):
        print(overview())
    else:
        prepare(arguments[0])
        execute_from_command_line(["ladder", *arguments])


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    """Only a bug keeps its traceback."""
    try:
        yield
    except Refusal as refusal:
        sys.exit(f"Error: {with_command(str(refusal), refusal.command)}")
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # As in `ladder status | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from ladder.services.trouble import explain

        if words := explain(error):
            sys.exit(f"Error: {words}")
        raise


def overview() -> str:
    own = sorted(name for name, app in get_commands().items() if app == "ladder")
    lines = [f"  {name:17} {re.split('[.:](?: |$)', load_command_class('ladder', name).help)[0]}" for name in own]
    lines.append(f"  {'rqstats':17} Show the workers and their queue. rqsuspend and rqresume stop and start scanning")
    more = "`ladder COMMAND --help` explains one, and `ladder help --commands` also lists Django's own."
    return "\n".join(["Usage: ladder COMMAND [ARGUMENTS]", "", *lines, "", more])


def prepare(command: str) -> None:
    from ladder.services import ready

    if command in REPLACED:
        raise Refusal(f"Run `ladder {REPLACED[command]}` in place of django-rq's {command}.")
    if command == "check":
        import ladder.checks  # noqa: F401
    elif command in NEED_TABLES:
        ready.ensure_database()
    elif command in NEED_REDIS:
        ready.ensure_redis()
    elif command in NEED_SERVER:
        ready.ensure_server()
        if command == "migrate":
            ready.pending_migrations()  # Django would call a newer database up to date.
