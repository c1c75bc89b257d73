"""pyproject.toml names every library that the code imports, with a floor for `./run lowest` to try."""

import sys
import tomllib
from importlib.metadata import packages_distributions

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.repository import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
REQUIRED = [Requirement(text) for text in SETTINGS["project"]["dependencies"]]
EXTRAS = [
    Requirement(text) for group in SETTINGS["project"]["optional-dependencies"].values() for text in group
]


def test_every_imported_library_is_declared():
    graph = grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)
    libraries = {name.partition(".")[0] for name in graph.modules} - {*PACKAGES, *sys.stdlib_module_names}
    providers, declared = (
        packages_distributions(),
        {canonicalize_name(each.name) for each in REQUIRED + EXTRAS},
    )
    assert "asyncpg" in libraries
    assert {
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))
    } == set()


def test_every_dependency_has_a_floor():
    assert [each.name for each in REQUIRED + EXTRAS if ">=" not in str(each.specifier)] == []
