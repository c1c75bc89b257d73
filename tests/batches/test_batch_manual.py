import re
from itertools import product

from db.model.codes import Reason
from domain.batches.lifecycle import END_STATUSES, TRANSITIONS
from graph.transport.errors import Failure
from tests.support.repository import ROOT


def test_the_state_diagram_has_exactly_the_transitions_of_the_lifecycle():
    arrows = re.findall(r"(\w+) --> (\w+): (.+)", (ROOT / "docs/batches.md").read_text())

    drawn = {
        (cause.upper().replace(" ", "_"), *move)
        for *ends, cause in arrows
        for move in product(*(END_STATUSES if end == "Ended" else [end] for end in ends))
    }

    assert drawn == {(cause.name, *move) for cause, ends in TRANSITIONS.items() for move in product(*ends)}


def test_every_error_code_is_explained_once():
    explained = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/errors.md").read_text(), re.MULTILINE)
    source = (ROOT / "graph/transport/protocols/websocket.py").read_text()
    closes = re.findall(r"\b(?:4\d{3}|10\d\d)\b", source)

    assert sorted(explained) == sorted({*Reason, *Failure, *closes})
