import re
from itertools import product

from domain.batches.lifecycle import END_STATUSES, TRANSITIONS
from tests.support.repository import ROOT


def test_the_state_diagram_has_exactly_the_transitions_of_the_lifecycle():
    arrows = re.findall(r"(\w+) --> (\w+): (.+)", (ROOT / "docs/batches.md").read_text())

    drawn = {
        (cause.upper().replace(" ", "_"), *move)
        for *ends, cause in arrows
        for move in product(*(END_STATUSES if end == "Ended" else [end] for end in ends))
    }

    assert drawn == {(cause.name, *move) for cause, ends in TRANSITIONS.items() for move in product(*ends)}
