"""docs/errors.md keeps up with the code."""

import re

from db.model.codes import Reason
from graph.transport.errors import Failure
from tests.support.repository import ROOT


def test_every_error_code_is_explained_once():
    explained = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/errors.md").read_text(), re.MULTILINE)
    source = (ROOT / "graph/transport/protocols/websocket.py").read_text()
    closes = re.findall(r"\b(?:4\d{3}|10\d\d)\b", source)

    assert sorted(explained) == sorted({*Reason, *Failure, *closes})
