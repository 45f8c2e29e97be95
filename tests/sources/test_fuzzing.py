"""A few seeded inputs for each target of `scripts/fuzz`. Each target's check holds the assertions."""

from random import Random

import pytest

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
