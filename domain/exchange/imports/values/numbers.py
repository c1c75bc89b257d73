"""Numbers as people and spreadsheets write them."""

import re
from decimal import Decimal

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.cells import Cell, shown
from domain.exchange.imports.values.currency_signs import split_currency

_LONGEST = 50
_LOOKALIKES = str.maketrans("−–’\uff0c\uff0d\uff0e", "--',-.")


def _spelling(mark: str, separators: str) -> re.Pattern[str]:
    fraction = rf"{re.escape(mark)}\d+"
    ungrouped = rf"(?:\d+(?:{fraction})?|{fraction})(?:[eE][-+]?\d\d?)?"
    in_threes = rf"(?!0)\d{{1,3}}(?P<separator>[{separators}])\d{{3}}(?:(?P=separator)\d{{3}})*"
    in_lakhs = r"(?!0)\d\d?(?:,\d\d)+,\d{3}" if mark == "." else "(?!)"
    return re.compile(rf"{ungrouped}|(?:{in_threes}|{in_lakhs})(?:{fraction})?")


_SPELLINGS = {
    ".": (_spelling(".", ", '"), str.maketrans("", "", ", '")),
    ",": (_spelling(",", ". '"), str.maketrans(",", ".", ". '")),
}


def read_number(cell: Cell, mark: str) -> Decimal:
    if not isinstance(cell, str):
        return Decimal(shown(cell))
    if len(cell) <= _LONGEST and cell.replace(mark, "", 1).isdecimal() and not cell.endswith(mark):
        return Decimal(cell.replace(mark, "."))  # nearly every cell, so worth a short cut
    sign, digits = _split_sign(cell)
    spelling, to_plain = _SPELLINGS[mark]
    if len(digits) > _LONGEST or not spelling.fullmatch(digits):
        raise UnreadableCell(cell, f"is not a number like 1234{mark}5")
    return Decimal(sign + digits.translate(to_plain))


def read_price(cell: Cell, mark: str) -> Decimal:
    if isinstance(cell, str) and not cell.replace(mark, "", 1).isdecimal():
        cell = split_currency(cell)[1]
    return read_number(cell, mark)


def read_percentage(cell: Cell, mark: str) -> Decimal:
    if isinstance(cell, str):
        cell = cell.removesuffix("%").rstrip() or cell
    return read_number(cell, mark)


def read_shops_rate(cell: Cell, _mark: str) -> Decimal:
    """It has no thousands, so either mark is its decimal one, whichever the prices beside it have."""
    return read_percentage(shown(cell).replace(",", "."), ".")


def read_fraction(cell: Cell, mark: str) -> Decimal:
    return read_number(cell, mark).scaleb(2) + 0


def read_whole_number(cell: Cell, mark: str) -> int:
    number = read_number(cell, mark)
    if number != int(number):
        raise UnreadableCell(shown(cell), "is not a whole number")
    return int(number)


def _split_sign(text: str) -> tuple[str, str]:
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    if text.startswith(("-", "+")):
        return text[0], text[1:].lstrip()
    if text.endswith("-"):
        return "-", text[:-1]
    if text.startswith("(") and text.endswith(")"):
        return "-", text[1:-1]
    return "", text
