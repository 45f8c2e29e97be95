"""What the packages import is declared, so that it does not depend on what another library happens to bring."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["project"]["dependencies"]}
    modules = {name for package in packages for path in (ROOT / package).rglob("*.py") for name in imported_by(path)}
    providers = packages_distributions()

    libraries = modules - set(packages) - sys.stdlib_module_names - {"compression"}  # That one came with Python 3.14.

    assert "django" in libraries
    assert [name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))] == []
