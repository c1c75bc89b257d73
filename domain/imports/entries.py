"""A document or stock level as read, with the way back to its rows and columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from domain.errors import Fault
from domain.imports.errors import Problem
from domain.imports.fields import CONVERTED_ELSEWHERE, folded

T = TypeVar("T")


@dataclass(slots=True)
class Entry(Generic[T]):
    value: T | None  # None exactly when there are problems
    name: str | None  # the document's number, or the stock level's item
    problems: Sequence[Problem]
    rows: Sequence[int]  # of each line
    headers: Mapping[str, str]  # by folded field name
    field_rows: Mapping[str, int]  # the row that gave each field above the lines, by field name

    def locate(self, fault: Fault) -> Problem:
        """Places a fault whose path starts inside `value`, such as ("lines", 3, "quantity")."""
        match fault.path:
            case ("lines", int(index), *rest) if index < len(self.rows):
                row, field = self.rows[index], self._line_field(index, rest)
            case path:
                field = folded("".join(map(str, path)))
                given = (row for name, row in self.field_rows.items() if folded(name) == field)
                row = next(given, self.rows[0])
        return Problem(row, self.headers.get(field), self.name, fault.message, fault.code)

    def _line_field(self, index: int, path: Sequence[str | int]) -> str:
        match path:
            case ["number"]:
                return "line"
            case [str(family), *rest] if folded(family) == folded(CONVERTED_ELSEWHERE):
                lines = getattr(self.value, "lines", ())
                totals = lines[index].converted_elsewhere if lines else ()
                position = rest[0] if rest and isinstance(rest[0], int) else 0
                return folded(family + totals[position][0]) if position < len(totals) else ""
        return folded("".join(map(str, path)))
