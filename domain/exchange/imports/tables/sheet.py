"""What the process that reads a workbook tells of a sheet, besides its cells."""

from dataclasses import dataclass, field
from typing import TypedDict

NO_RESULT = "#UNCALCULATED!"  # stands for a formula whose result the file does not hold


class Remarks(TypedDict, total=False):
    """On one row. An index is a position among its cells."""

    hidden: bool
    numbers: list[tuple[int, float]]  # the index of each cell that is spelled as a code, and what it holds
    merges: list[tuple[int, int, int, int]]  # the areas that reach into it from above, or across it


@dataclass(slots=True)
class Sheet:
    name: str
    left: int  # the column of each row's first cell
    counts_from_1904: bool
    may_be_stale: bool  # it has formulas, which are calculated only on request
    hidden_columns: list[tuple[int, int]]
    unread_sheets: list[str]
    hidden_sheets: list[str]
    remarks: dict[int, Remarks] = field(default_factory=dict)  # by row, for those on their way to be read
