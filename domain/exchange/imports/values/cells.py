"""Cells, and reading them as text, or as yes or no."""

import unicodedata
from decimal import Decimal

from domain.exchange.imports.errors import UnreadableCell

# A float is a workbook's number cell, which no decimal mark applies to. An empty cell is "".
Cell = str | float
Row = tuple[int, list[Cell]]  # the row's number and its cells

PADDING = " \t\r\n\0"
MAX_EXACT = 1e15  # a spreadsheet turns the digits of a longer number into zeros
_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
_ANSWERS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0"], False),
}
_ODD_SPACES = ("\xa0", "\u202f", "\u2009", "\u3000")


def normalized(text: str) -> str:
    """One spelling for texts that look alike, so that codes match."""
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    return unicodedata.normalize("NFC", text)


def shown(cell: Cell) -> str:
    """The cell as a spreadsheet shows it, without the noise of binary fractions."""
    if isinstance(cell, str):
        return cell
    if cell.is_integer():
        return str(int(cell))
    return format(Decimal(f"{round(cell, 10):.15g}"), "f")


def read_text(cell: Cell, _notation: str = "") -> str:
    if isinstance(cell, str):
        if cell in _ERRORS:
            raise UnreadableCell(cell, "is a spreadsheet's error, not a value")
        return cell
    if abs(cell) >= MAX_EXACT:
        raise UnreadableCell(
            shown(cell), "is stored as a number, which keeps only 15 digits. Store it as text"
        )
    return shown(cell)


def read_answer(cell: Cell) -> bool:
    answer = _ANSWERS.get(shown(cell).lower())
    if answer is None:
        raise UnreadableCell(shown(cell), "is neither true nor false")
    return answer
