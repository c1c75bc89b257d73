"""What can be checked of examples/odoo without Odoo. `./run odoo` does the rest."""

import runpy

from graphql import parse, validate

from tests.support.repository import ROOT, SCHEMA


def test_its_operations_fit_the_schema(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/odoo")
    texts = map(str, runpy.run_module("batchwright_odoo.batchwright").values())
    operations = [text for text in texts if text.startswith(("query", "mutation"))]

    assert len(operations) > 5
    assert [error for text in operations for error in validate(SCHEMA, parse(text))] == []
