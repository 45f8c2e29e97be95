"""Prints pip constraints that hold each dependency in pyproject.toml at its floor, and the rest at their usual pins."""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# psycopg chooses the build of its own version.
UNPINNED = {"psycopg-binary"}

floors = {}
for line in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    requirement = Requirement(line)
    versions = [bound.version for bound in requirement.specifier if bound.operator in (">=", "~=", "==")]
    if not versions:
        sys.exit(f"{requirement.name} has no floor in pyproject.toml. Name its oldest release that works.")
    floors[canonicalize_name(requirement.name)] = versions[0]

for name, version in floors.items():
    print(f"{name}=={version}")
for line in Path("constraints.txt").read_text().splitlines():
    if line and not line.startswith("#") and canonicalize_name(Requirement(line).name) not in {*floors, *UNPINNED}:
        print(line)
