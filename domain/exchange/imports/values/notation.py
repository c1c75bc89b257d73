"""Deciding a file's decimal mark and date order from all of its cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal, UnreadableCell
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.values.cells import Cell


@dataclass(frozen=True, slots=True)
class Notation:
    """Something that files write in one of two ways."""

    option: str
    choices: tuple[str, str]
    matters_in: re.Pattern[str]  # finds the cells that the choice may bear on
    first_in: re.Pattern[str] | None = None  # finds those that prove the first choice, if they fit it

    def refusal(self, cause: str) -> FileRefusal:
        return FileRefusal(
            f"{cause} Say which {self.option.replace('_', ' ')} is meant.",
            option=self.option,
            choices=self.choices,
        )


DECIMAL_MARK = Notation("decimal_mark", (".", ","), re.compile("[.,\uff0c\uff0e]"))
DATE_ORDER = Notation("date_order", ("dmy", "mdy"), re.compile(r"^\d\d?[-/.] ?\d"), re.compile(r"^\d\d?\."))


class Evidence:
    """What the cells seen so far say about one notation."""

    def __init__(self, notation: Notation, options: ImportOptions, usual: str | None = None) -> None:
        self._notation = notation
        self._usual = usual  # in files of this layout
        self._given: str | None = getattr(options, notation.option)
        if self._given and self._given not in notation.choices:
            raise notation.refusal(f"{quoted(self._given)} is not a {notation.option.replace('_', ' ')}.")
        self._proofs: dict[str, str] = {}  # choice -> the first cell that fits it alone
        self._unproven_first = list(notation.choices)
        self._doubt: str | None = None

    def weigh(self, cell: Cell, read: Callable[[Cell, str], object], place: str) -> None:
        if self._given or not isinstance(cell, str) or not self._notation.matters_in.search(cell):
            return
        readings = {}
        # Once a choice is proven, a cell that does not fit the other one can add nothing.
        for choice in self._unproven_first:
            try:
                readings[choice] = read(cell, choice)
            except UnreadableCell:
                if self._proofs and choice not in self._proofs:
                    return
        values = list(readings.values())
        is_open = len(values) > 1 and values[0] != values[1]
        by_custom = is_open and self._notation.first_in and self._notation.first_in.search(cell)
        if len(values) == 1 or by_custom:
            proven = self._notation.choices[0] if by_custom else next(iter(readings))
            self._proofs.setdefault(proven, f"{quoted(cell)} {place}")
            self._unproven_first.sort(key=self._proofs.__contains__)
        elif is_open and not self._doubt:
            self._doubt = f"{quoted(cell)} {place} could be {values[0]} or {values[1]}."

    def verdict(self) -> str:
        if len(self._proofs) > 1:
            raise self._notation.refusal(
                f"The file mixes two notations: {' but '.join(self._proofs.values())}."
            )
        if self._doubt and not self._proofs and not self._usual:
            raise self._notation.refusal(self._doubt)
        return self._given or next(iter(self._proofs), self._usual or self._notation.choices[0])
