import datetime as dt
import io
import subprocess
import threading
import zipfile
from decimal import Decimal

import pytest
import xlsxwriter

from db.model.codes import Reason
from domain.basics.errors import ProcessLost
from tests.imports.sheets import workbook

HEADER = ["number", "date", "item", "quantity", "unitPrice"]
TABLE = [HEADER, [17850, (dt.date(2026, 3, 4), "dd/mm/yyyy"), "007", 1.234, 0.1 + 0.2]]


def test_typed_cells_need_no_flags_and_carry_no_noise(files):
    (document,) = files.documents(workbook(Orders=TABLE))
    (line,) = document.lines
    assert (document.number, document.date) == ("17850", dt.date(2026, 3, 4))
    assert (line.item, str(line.quantity), str(line.unit_price)) == ("007", "1.234", "0.3")


def test_percentages_and_leading_zeros_are_read_as_shown(files):
    rows = [
        [],
        [None, *HEADER, "taxPercent", "discountPercent", "stocked"],
        [None, 1, "2026-03-04", (7, "000"), 1, 1, (0.07, 9), (0.125, "0.0%"), False],
        [None, 1, "2026-03-04", 7, 1, 1, 0.5, (5, '0"%"'), True],
    ]
    (document,) = files.documents(workbook(Notes=[["Read me"]], Orders=rows))
    assert [
        (line.item, line.tax_percent, line.discount_percent, line.stocked) for line in document.lines
    ] == [
        ("007", 7, Decimal("12.5"), False),
        ("7", Decimal("0.5"), 5, True),
    ]


def test_an_error_cell_is_a_problem_in_the_sheets_own_row(files):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", [*HEADER, "account"])
        sheet.write_row("B5", [1, "2026-03-04", "A", 1, 1])
        sheet.write_formula("G5", "=NA()", None, "#N/A")
    assert files.places(content.getvalue()) == [(5, "account", "1")]


def test_two_sheets_of_data_need_the_flag(files):
    content = workbook(March=TABLE, April=[HEADER], Empty=[])
    refusal = files.refusal(content)
    assert "Choose one" in str(refusal)
    assert (refusal.option, refusal.choices) == ("sheet", ["March", "April"])
    assert len(files.documents(content, sheet="march")) == 1
    assert 'no sheet "May"' in str(files.refusal(content, sheet="May"))


def test_an_empty_workbook_is_refused(files):
    assert "empty" in str(files.refusal(workbook(Empty=[])))


def test_a_cut_workbook_or_another_zip_is_refused(files):
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("orders.csv", "number")
    for content in (workbook(Orders=TABLE)[:2000], other.getvalue()):
        assert "damaged, or is not an XLSX" in str(files.refusal(content))


def test_an_encrypted_workbook_is_refused(files):
    assert "password" in str(files.refusal(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)))


@pytest.mark.skipif("sys.platform != 'linux'", reason="only Linux limits the memory of a process")
@pytest.mark.parametrize("shape", ["AZ1048576", "XFD1048576", "repeated text"])
def test_a_small_workbook_cannot_take_gigabytes(files, shape):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        if shape == "repeated text":
            sheet.write_column(1, 0, ["x" * 32_000] * 40_000)
        else:
            sheet.write(shape, 1)
    refusal = files.refusal(content.getvalue())
    assert refusal.code == Reason.LIMIT_EXCEEDED
    assert "768 MB" in str(refusal)


def test_a_reader_that_is_killed_does_not_blame_the_workbook(files, monkeypatch):
    class Killed(subprocess.Popen):
        def __enter__(self):
            threading.Timer(0.02, self.kill).start()
            return self

    monkeypatch.setattr(subprocess, "Popen", Killed)
    with pytest.raises(ProcessLost, match="reads workbooks"):
        files.documents(workbook(Orders=TABLE))
