"""What a sheet's XML says beyond its values: formats, formulas without a result, merges, and what is hidden.

An XML parser would take several times as long as all the rest of the reading. The workbook's parser has
already accepted this XML, so it is enough to search it for the few tags that matter.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, product
from typing import IO

from domain.exchange.imports.tables.cell_names import Area, cell_name, column_index
from domain.exchange.imports.tables.workbook_parts import WorkbookParts

UNCALCULATED = 0xFFFFFFFF  # stands where a cell's style would

_PIECE_BYTES = 256 * 1024
_PREFIX = re.compile(r"<([\w.-]+:)?worksheet\b")
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*["']([^"']*)""")
_POSITION = re.compile(r"""\sr\s*=\s*["']([A-Za-z]{0,3})(\d{1,7})["']""")
_ROW_OR_CELL = re.compile(r"<(row|c)\b([^>]*)>")
_MERGE = re.compile(r"""<mergeCell\s[^>]*?ref\s*=\s*["']([^"']*)""")
# Each begins with fixed text, which a search finds many times faster than one of several beginnings.
_HIDING = [
    re.compile(r"""hidden=["'][1t][^<>]*>"""),
    re.compile(r""" ht=["']0(?:\.0*)?["'][^<>]*>"""),
    re.compile(r"""width=["']0(?:\.0*)?["'][^<>]*>"""),
]
_FORMULA = r"<f\b([^>]*+)>(?:(?<=/>)|[^<]*+</f>)\s*+"
_WITHOUT_RESULT = re.compile(_FORMULA + r"(?!<is\b|<v\b[^>/]*>[^<])(<v\b)?")
_WITHOUT_RESULT_OR_ZERO = re.compile(_FORMULA + r"(?!<is\b|<v\b[^>/]*>(?!0(?:\.0)?<)[^<])(<v\b)?")


@dataclass(slots=True)
class Markup:
    # For each column that has any, each row's style plus one, or UNCALCULATED, or 0 for neither.
    marks: "defaultdict[int, array[int]]" = field(default_factory=lambda: defaultdict(lambda: array("I")))
    # The last row with such a formula, for each column that has one.
    uncalculated: dict[int, int] = field(default_factory=dict)
    merges: list[Area] = field(default_factory=list)
    hidden_rows: "array[int]" = field(default_factory=lambda: array("I"))
    hidden_columns: list[tuple[int, int]] = field(default_factory=list)  # the first and last of each run
    has_formulas: bool = False

    def mark(self, row: int, column: int, mark: int) -> None:
        marks = self.marks[column]
        if row >= len(marks):
            marks.frombytes(bytes(marks.itemsize * (row + 256 - len(marks))))
        marks[row] = mark


class _NoPosition(Exception):
    """A row or cell may leave out where it is, and then follows the one before it."""


def read_markup(parts: WorkbookParts, sheet: str, styles: Collection[int]) -> Markup:
    try:
        return _search(_pieces(parts.open_sheet(sheet)), styles, parts.awaits_calculation)
    except _NoPosition:
        return _search(_with_positions(_pieces(parts.open_sheet(sheet))), styles, parts.awaits_calculation)


def _search(pieces: Iterable[str], styles: Collection[int], awaits_calculation: bool) -> Markup:
    markup = Markup()
    styled = re.compile(rf"""s(?<=\ss)\s*=\s*["']({"|".join(map(str, styles))})["'][^<>]*>""")
    if 0 in styles:  # the style of a cell that names none
        styled = re.compile(r"""<c\b(?:[^>]*?\ss\s*=\s*["'](\d+))?[^>]*>""")
    for piece in pieces:
        for tag, found in _tags(piece, styled) if styles else ():
            if tag[1] == "c" and not tag[2].isalpha() and tag[-2] != "/":
                row, column = _position(tag)
                markup.mark(row, column, int(found[1] or 0) + 1)
        if "<f" in piece:
            markup.has_formulas = markup.has_formulas or bool(re.search(_FORMULA, piece))
            for row, column in _uncalculated(piece, awaits_calculation):
                markup.mark(row, column, UNCALCULATED)
                markup.uncalculated[column] = row
        for tag, _ in chain.from_iterable(_tags(piece, hiding) for hiding in _HIDING):
            if tag.startswith("<row"):
                markup.hidden_rows.append(_position(tag)[0])
            elif tag.split()[0] == "<col":
                run = dict(_ATTRIBUTE.findall(tag))
                markup.hidden_columns.append((int(run["min"]) - 1, int(run["max"]) - 1))
        markup.merges += map(Area.named, _MERGE.findall(piece))
    return markup


def _tags(piece: str, ending: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str]]]:
    for found in ending.finditer(piece):
        start, end = found.span()
        tag = piece[piece.rfind("<", 0, start + 1) : end]
        if tag.count(">") == 1:  # or else it is a cell's text
            yield tag, found


def _uncalculated(piece: str, awaits_calculation: bool) -> Iterator[tuple[int, int]]:
    for formula in (_WITHOUT_RESULT_OR_ZERO if awaits_calculation else _WITHOUT_RESULT).finditer(piece):
        cell = piece[piece.rfind("<c", 0, formula.start()) : formula.start()]
        if formula[2] and "str" in cell and not awaits_calculation:
            continue  # its result is the empty text
        if "array" in formula[1]:  # its other cells hold no formula of their own
            area = Area.named(dict(_ATTRIBUTE.findall(formula[1]))["ref"])
            yield from product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))
        else:
            yield _position(cell)


def _position(tag: str) -> tuple[int, int]:
    found = _POSITION.search(tag)
    if not found:
        raise _NoPosition
    return int(found[2]), column_index(found[1].upper())


def _pieces(sheet: IO[bytes]) -> Iterator[str]:
    """The XML without its namespace's prefix, cut only where no cell is open. Its tags are ASCII."""
    rest, prefix = "", None
    with sheet:
        while more := sheet.read(_PIECE_BYTES):
            text = rest + more.decode("latin-1")
            if prefix is None and (root := _PREFIX.search(text)):
                prefix = root[1] or ""
            if prefix:
                text = text.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</")
            cut = max(text.rfind("<row"), 0)
            cut = max(text.rfind("<mergeCell", cut), cut)
            yield text[:cut]
            rest = text[cut:]
    yield rest


def _with_positions(pieces: Iterable[str]) -> Iterator[str]:
    row, column = 0, -1

    def placed(tag: re.Match[str]) -> str:
        nonlocal row, column
        if _POSITION.search(tag[0]):
            row, column = _position(tag[0])
            return tag[0]
        row, column = (row + 1, -1) if tag[1] == "row" else (row, column + 1)
        return f'<{tag[1]} r="{cell_name(row, column)}"{tag[2]}>'

    return (_ROW_OR_CELL.sub(placed, piece) for piece in pieces)
