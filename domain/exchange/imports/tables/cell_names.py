"""Cells as a spreadsheet names them. Rows count from 1, and columns from 0."""

import re
from functools import cache
from typing import NamedTuple

_AREA = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?([A-Z]{1,3})\$?(\d{1,7}))?")


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def named(cls, name: str) -> "Area":
        found = _AREA.fullmatch(name.upper())
        if not found:
            raise ValueError(name)
        left, top, right, bottom = found.groups()
        return cls(int(top), column_index(left), int(bottom or top), column_index(right or left))

    def __str__(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom, self.right)}"


@cache
def column_index(letters: str) -> int:
    return (column_index(letters[:-1]) + 1) * 26 + ord(letters[-1].upper()) - ord("A") if letters else -1


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def column_letters(index: int) -> str:
    return column_letters(index // 26 - 1) + chr(ord("A") + index % 26) if index >= 0 else ""
