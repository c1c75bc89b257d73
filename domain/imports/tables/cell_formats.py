"""The two number formats that change what a workbook's cell means, which its parser leaves out.

A cell that shows 20% holds 0.2, and one that shows 007 may hold 7.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from domain.imports.values.cells import Cell, shown

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')
_ZEROS = re.compile("0{2,30}")


class CellFormats:
    """Walks a sheet's formats in step with its rows."""

    def __init__(self, path: Path, sheet: str) -> None:
        self._rows = _formats_by_row(path, sheet)
        self._next = next(self._rows, None)

    def apply(self, row: int, cells: list[Cell], first_column: int) -> None:
        while self._next and self._next[0] <= row:
            for column, code in self._next[1].items() if self._next[0] == row else ():
                index = column - first_column
                if 0 <= index < len(cells) and isinstance(value := cells[index], float):
                    cells[index] = _as_formatted(value, code)
            self._next = next(self._rows, None)


def _as_formatted(value: float, code: str) -> Cell:
    if "%" in code:
        return value * 100
    return shown(value).zfill(len(code)) if value.is_integer() else value


def _formats_by_row(path: Path, sheet: str) -> Iterator[tuple[int, dict[int, str]]]:
    with ZipFile(path) as archive:
        part = _sheet_part(archive, sheet)  # fails on other kinds of workbook, whose formats we cannot see
        styles = _telling_styles(archive)
        if not styles:
            return
        number = 0
        for _, element in ElementTree.iterparse(archive.open(part)):
            if element.tag.endswith("}row"):
                number = int(element.get("r", number + 1))
                formats, column = {}, -1
                for cell in element:
                    column = _column_index(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                    if code := styles.get(cell.get("s", "0")):
                        formats[column] = code
                element.clear()
                yield number, formats


def _telling_styles(archive: ZipFile) -> dict[str, str]:
    """The format code of each style that shows a percentage or leading zeros."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.parse(archive.open("xl/styles.xml"))
    codes = _BUILT_IN | {
        custom.get("numFmtId"): _LITERALS.sub("", custom.get("formatCode", ""))
        for custom in root.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): code for index, code in enumerate(used) if "%" in code or _ZEROS.fullmatch(code)}


def _sheet_part(archive: ZipFile, name: str) -> str:
    sheets = ElementTree.parse(archive.open("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot()
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_index(reference: str) -> int:
    index = 0
    for letter in reference.rstrip("0123456789").upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1
