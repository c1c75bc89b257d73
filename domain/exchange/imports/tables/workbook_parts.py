"""The small parts of a workbook's archive: its settings, its styles, and where each sheet lies."""

from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import ZipFile

from domain.exchange.imports.tables.cell_formats import Format, telling_format

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
TRUE = ("1", "true")


def xml_parser() -> expat.XMLParserType:
    """Refuses a document type, which no workbook has and which alone can declare entities."""

    def refuse(*_: object) -> None:
        raise ValueError("a document type")

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    return parser


class WorkbookParts:
    """Fails on other kinds of workbook than XLSX, whose formats we cannot see."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._book = self._tree("xl/workbook.xml")
        self.counts_from_1904 = self._setting("workbookPr", "date1904") in TRUE
        # A writer that cannot calculate asks the next reader to, and stores 0 meanwhile.
        self.awaits_calculation = self._setting("calcPr", "fullCalcOnLoad") in TRUE
        self.calculates_on_request = self._setting("calcPr", "calcMode") == "manual"

    def _tree(self, name: str) -> Element:
        """Its elements, without their prefixes or texts."""
        parser, tree = xml_parser(), TreeBuilder()
        parser.StartElementHandler = lambda tag, attributes: tree.start(tag.rpartition(":")[2], attributes)
        parser.EndElementHandler = lambda tag: tree.end(tag.rpartition(":")[2])
        parser.ParseFile(self._archive.open(name))
        return tree.close()

    def _setting(self, element: str, name: str) -> str | None:
        return next((each.get(name) for each in self._book.iterfind(element)), None)

    def formats(self) -> dict[int, Format]:
        """Those that matter, by the number of the style that has them."""
        if "xl/styles.xml" not in self._archive.namelist():
            return {}
        root = self._tree("xl/styles.xml")
        codes = _BUILT_IN_FORMATS | {
            custom.get("numFmtId"): custom.get("formatCode", "") for custom in root.iterfind("numFmts/numFmt")
        }
        used = (codes.get(style.get("numFmtId"), "") for style in root.iterfind("cellXfs/xf"))
        return {index: found for index, code in enumerate(used) if (found := telling_format(code))}

    def open_sheet(self, name: str) -> IO[bytes]:
        sheet = next(each for each in self._book.iterfind("sheets/sheet") if each.get("name") == name)
        link_id = next(value for key, value in sheet.items() if key.endswith(":id"))
        links = self._tree("xl/_rels/workbook.xml.rels")
        target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
        return self._archive.open(target[1:] if target.startswith("/") else f"xl/{target}")
