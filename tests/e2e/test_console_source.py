"""Static checks of the console's source."""

import json
import re

import pytest
from graphql import parse, validate

from tests.e2e.node import E2E, run, script, tool
from tests.support.repository import ROOT, SCHEMA

CONSOLE = ROOT / "graph/console"
MODULES = [path for path in (CONSOLE / "operations").glob("*.js") if path.name != "parts.js"]


@pytest.fixture(scope="module")
def modules():
    return json.loads(run(*script("operations.js"), *MODULES))


@pytest.fixture(scope="module")
def operations(modules):
    return {name: text for exported in modules.values() for name, text in exported.items()}


@pytest.fixture(scope="module")
def generated_types(modules):
    run(*script("generate-types.js"), "schema.graphql", E2E / "generated/api.ts", given=json.dumps(modules))


def test_the_console_passes_eslint():
    assert tool("eslint", "--config", E2E / "eslint.config.js", "--max-warnings=0", CONSOLE) == ""


def test_the_console_passes_strict_type_checking(generated_types):
    assert tool("tsc", "--project", E2E) == ""


def test_the_console_is_formatted():
    assert tool("prettier", "--print-width=110", "--list-different", CONSOLE) == ""


def test_every_operation_has_the_type_that_is_generated_for_it(operations, generated_types):
    source = "".join(path.with_suffix(".d.ts").read_text() for path in MODULES)
    typed = re.findall(r"export const (\w+): Api.Operation<Api.\1>;", source)
    assert sorted(typed) == sorted(operations)


def test_every_operation_of_the_console_is_valid_against_the_schema(operations):
    assert len(operations) == sum(path.read_text().count("export ") for path in MODULES)
    errors = {name: validate(SCHEMA, parse(text)) for name, text in operations.items()}
    assert {name: found for name, found in errors.items() if found} == {}
