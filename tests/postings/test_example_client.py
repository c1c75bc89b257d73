"""What can be checked of examples/odoo without Odoo. `./run odoo` does the rest."""

import runpy
from pathlib import Path

from graphql import parse, validate

from tests.access.probes import SCHEMA

EXAMPLE = Path(__file__).parents[2] / "examples" / "odoo"


def test_its_operations_fit_the_schema(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    texts = map(str, runpy.run_module("batchwright_odoo.batchwright").values())
    operations = [text for text in texts if text.startswith(("query", "mutation"))]

    assert len(operations) > 5
    assert [error for text in operations for error in validate(SCHEMA, parse(text))] == []
