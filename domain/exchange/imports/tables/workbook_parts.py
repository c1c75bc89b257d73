"""The small parts of a workbook's archive: its settings, its styles, and where each sheet lies."""

from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from domain.exchange.imports.tables.cell_formats import Format, telling_format

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_TRUE = ("1", "true")


class WorkbookParts:
    """Fails on other kinds of workbook than XLSX, whose formats we cannot see."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._book = ElementTree.parse(archive.open("xl/workbook.xml"))
        self.counts_from_1904 = self._setting("workbookPr", "date1904") in _TRUE
        # A writer that cannot calculate asks the next reader to, and stores 0 meanwhile.
        self.awaits_calculation = self._setting("calcPr", "fullCalcOnLoad") in _TRUE
        self.calculates_on_request = self._setting("calcPr", "calcMode") == "manual"

    def _setting(self, element: str, name: str) -> str | None:
        return next((each.get(name) for each in self._book.iterfind(f"{{*}}{element}")), None)

    def formats(self) -> dict[int, Format]:
        """Those that matter, by the number of the style that has them."""
        if "xl/styles.xml" not in self._archive.namelist():
            return {}
        root = ElementTree.parse(self._archive.open("xl/styles.xml"))
        codes = _BUILT_IN_FORMATS | {
            custom.get("numFmtId"): custom.get("formatCode", "")
            for custom in root.iterfind("{*}numFmts/{*}numFmt")
        }
        used = (codes.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/{*}xf"))
        return {index: found for index, code in enumerate(used) if (found := telling_format(code))}

    def open_sheet(self, name: str) -> IO[bytes]:
        sheet = next(each for each in self._book.iterfind("{*}sheets/{*}sheet") if each.get("name") == name)
        link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = ElementTree.parse(self._archive.open("xl/_rels/workbook.xml.rels")).getroot()
        target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
        return self._archive.open(target[1:] if target.startswith("/") else f"xl/{target}")
