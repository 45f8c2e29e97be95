"""A command's queries follow its work, not the size of the installation."""

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from ladder.actions.on_sources import import_sources
from sources.models import Source
from sources.policy import Signing
from sources.registry import Entry


def queries(rig, *arguments):
    with CaptureQueriesContext(connection) as captured:
        rig.run(*arguments)
    return len(captured)


def add_unscanned(numbers):
    entries = [Entry(f"jobs.lever.co/site{number}") for number in numbers]
    import_sources(entries, Signing("tests", "Agreed", timezone.now()))


@pytest.mark.parametrize("command", ["replay", "prune", "verify", "status", "policy renew --all --reason Again"])
def test_more_sources_without_postings_cost_no_query(rig, command):
    rig.watch(jobs=2)
    add_unscanned(range(2))
    few = queries(rig, *command.split())
    add_unscanned(range(2, 40))

    assert queries(rig, *command.split()) <= few


def test_replay_reads_a_boards_detail_pages_together(rig):
    few, many = rig.watch("workday", 2), rig.watch("workday", 25)

    assert queries(rig, "replay", many.name) == queries(rig, "replay", few.name)


def test_an_import_of_thousands_takes_the_queries_of_a_few(rig, tmp_path, one_batch):
    counts = []
    for name, size in (("few", 2), ("many", 1500)):
        path = tmp_path / name
        path.write_text("\n".join(f"jobs.lever.co/{name}{number}" for number in range(size)))
        counts.append(queries(rig, "import_sources", path, "--approve", "Agreed"))

    assert (counts[1], Source.objects.allowed_to("publish", timezone.now()).count()) == (counts[0], 1502)


def test_adding_one_source_loads_no_other(rig):
    add_unscanned(range(20))
    loaded = set()

    def note(instance, **details):
        loaded.add(instance.token)

    post_init.connect(note, Source)
    rig.run("add_source", "jobs.lever.co/newcomer")
    post_init.disconnect(note, Source)

    assert loaded - {""} == {"newcomer"}


def test_replay_from_a_shell_shares_companies_among_processes(installation):
    for token in ("first", "second", "third"):
        installation.simulator.add("lever", token).fill(2)
    urls = map(installation.simulator.url, installation.simulator.boards.values())
    installation.run("add_source", *urls, "--approve", "Agreed")
    installation.run("scan")
    misread = "UPDATE jobs_job SET digest = 0, apply_to = 'misread'"
    installation.call("shell", "-c", f"from django.db import connection; connection.cursor().execute({misread!r})")

    differences = installation.run("replay", "--apply")["differences"]

    assert [one["before"] for one in differences] == ["misread"] * 6
    assert installation.run("replay")["differences"] == []
