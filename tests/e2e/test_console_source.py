"""Static checks of the console's source."""

import json

from graphql import parse, validate

from tests.e2e.node import E2E, run, script, tool
from tests.support.repository import ROOT, SCHEMA

CONSOLE = ROOT / "graph/console"


def test_the_console_passes_eslint():
    assert tool("eslint", "--config", E2E / "eslint.config.js", "--max-warnings=0", CONSOLE) == ""


def test_the_console_passes_strict_type_checking():
    assert tool("tsc", "--project", E2E) == ""


def test_the_console_is_formatted():
    assert tool("prettier", "--print-width=110", "--list-different", CONSOLE) == ""


def test_every_operation_of_the_console_is_valid_against_the_schema():
    modules = [path for path in (CONSOLE / "operations").iterdir() if path.name != "parts.js"]
    operations = json.loads(run(*script("operations.js"), *modules))
    assert len(operations) == sum(path.read_text().count("export ") for path in modules)
    errors = {name: validate(SCHEMA, parse(text)) for name, text in operations.items()}
    assert {name: found for name, found in errors.items() if found} == {}
