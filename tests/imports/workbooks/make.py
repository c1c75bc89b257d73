"""Makes the workbooks in this folder: uv run --with openpyxl tests/imports/workbooks/make.py

openpyxl writes each one, and LibreOffice (Debian: libreoffice-calc) opens, calculates and saves it again.
"""

import datetime as dt
import shutil
import subprocess
import tempfile
from pathlib import Path

from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HERE = Path(__file__).parent
HEADER = ["number", "date", "item", "quantity", "unitPrice", "taxPercent", "discountPercent"]
DAY = dt.date(2026, 3, 4)


def book_of(*rows, **formats):
    book = Workbook()
    book.active.title = "Orders"
    for row in (HEADER, *rows):
        book.active.append(row)
    for name, code in formats.items():
        book.active[name].number_format = code
    return book


def merged():
    book = book_of(
        ["A", DAY, "TEA", 1, 10, 0.2], [None, None, "MUG", 2, 5], [None, None, "POT", 3, 1], F2="0%"
    )
    for area in ("A2:A4", "B2:B4", "F2:F4"):
        book.active.merge_cells(area)
    return book


def formulas():
    return book_of(["A", DAY, "TEA", 4, "=D2*2.5", "=D2-4", '=IF(D2>9,5,"")'])


def from_1904():
    book = book_of(["A", DAY, "TEA", 1, 1], ["B", (DAY - dt.date(1904, 1, 1)).days, "TEA", 1, 44_623])
    book.epoch = CALENDAR_MAC_1904
    return book


def codes():
    return book_of([7, DAY, 42, 12, 3], A2='"SO-"0000', C2="000-0000", D2='0" pcs"', E2='"£"0')


def hidden():
    book = book_of(*(["A", DAY, f"ITEM{row}", 1, 1, 20] for row in range(2, 8)))
    for row in (3, 4, 6):
        book.active.row_dimensions[row].hidden = True
    book.active.column_dimensions["F"].hidden = True
    book.create_sheet("Read me").append(["Prices are net."])
    book.create_sheet("Last month").append(HEADER)
    book["Last month"].sheet_state = "hidden"
    return book


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for make in (merged, formulas, from_1904, codes, hidden):
        make().save(folder / f"{make.__name__}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", HERE / "libreoffice"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True)
    (HERE / "openpyxl").mkdir(exist_ok=True)
    shutil.copy(folder / "formulas.xlsx", HERE / "openpyxl")
