"""A few seeded inputs for each target of `scripts/fuzz`. Each target's check holds the assertions."""

from random import Random

import pytest

from scripts.fuzzing.faults import confirmed_fault_of
from scripts.fuzzing.mutations import mutate
from scripts.fuzzing.targets import all_targets
from sources.adapters import ADAPTERS

INPUTS = 60
OTHER_TARGETS = ["older-successfactors", "address", "careers-page", "list", "workbook", "query", "description", "label"]


@pytest.fixture(scope="module")
def targets():
    return all_targets()


@pytest.mark.parametrize("name", [*ADAPTERS, *OTHER_TARGETS])
def test_damaged_input_is_read_or_refused(targets, name):
    chance = Random(name)

    for _ in range(INPUTS):
        targets[name].check(mutate(chance.choice(targets[name].seeds), chance, largest=2000))


@pytest.mark.parametrize(("slow_runs", "is_reported"), [(1, False), (3, True)])
def test_an_input_is_reported_as_slow_only_if_it_is_slow_every_time(slow_runs, is_reported):
    runs = []

    def check(data):
        runs.append(data)
        while len(runs) <= slow_runs:
            pass

    assert confirmed_fault_of(check, b"", seconds=0.02).startswith("TooSlow") == is_reported
