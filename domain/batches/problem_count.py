"""Keeping count of a batch's problems as its lines change."""

from collections import Counter
from typing import Any

from db.batches import problems
from db.core.statement import Statement


class ProblemCount:
    def __init__(self) -> None:
        self._lines: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, reason: str, message: str) -> None:
        self._lines[reason] += 1
        self._examples.setdefault(reason, message)

    def remove(self, reason: str) -> None:
        self._lines[reason] -= 1

    def writes(self, batch_id: int) -> list[Statement[Any]]:
        changes = [
            problems.Change(reason, n, self._examples.get(reason, "")) for reason, n in self._lines.items()
        ]
        return [problems.add(batch_id, changes)] if changes else []
