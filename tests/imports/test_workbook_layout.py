"""What a sheet shows, where that is not what its cells hold."""

import datetime as dt
import io
import re
import tracemalloc
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter

from domain.exchange.imports.tables import sheet_markup
from domain.exchange.imports.tables.cell_formats import telling_format
from domain.exchange.imports.tables.workbook_parts import WorkbookParts
from tests.imports.sheets import workbook, write_rows

SAVED = Path(__file__).parent / "workbooks"
HEADER = ["number", "date", "item", "quantity", "unitPrice", "taxPercent", "remark"]
LINE = ["A", "2026-03-04", "TEA", 2, 3]
DAY = dt.date(2026, 3, 4)
SHEET = "xl/worksheets/sheet1.xml"


def saved(name, by="libreoffice"):
    return (SAVED / by / f"{name}.xlsx").read_bytes()


def written(*rows, header=HEADER, at=0, merges=None, change=None, **options):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, options) as book:
        sheet = book.add_worksheet("Orders")
        for area, value in (merges or {}).items():
            sheet.merge_range(area, value, book.add_format())
        write_rows(book, sheet, [header, *rows], at)
        if change:
            change(book, sheet)
    return content.getvalue()


def rewritten(content, change, part=SHEET):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return result.getvalue()


def lines(files, content, *names, **options):
    documents = files.documents(content, **options)
    return [tuple(getattr(line, name) for name in names) for each in documents for line in each.lines]


def test_a_merged_rate_number_and_date_hold_for_each_row(files):
    (document,) = files.documents(saved("merged"))
    assert (document.number, document.date) == ("A", DAY)
    assert [(line.item, line.tax_percent) for line in document.lines] == [
        ("TEA", 20),
        ("MUG", 20),
        ("POT", 20),
    ]
    assert files.notes(saved("merged")) == []


@pytest.mark.parametrize(
    ("area", "rows"),
    [
        ("D2:D3", [[*LINE[:3], None, 1]] * 2),
        ("E2:E3", [LINE[:4]] * 2),
        ("E2:F2", [LINE[:4]]),
    ],
)
def test_a_merged_amount_is_refused(files, area, rows):
    message = str(files.refusal(written(*rows, merges={area: 6})))
    assert message.startswith(f'Cells {area} of the sheet "Orders" are merged')


def test_an_amount_of_the_document_may_span_its_own_rows_alone(files):
    merged = {"header": [*HEADER[:5], "statedTotal"], "merges": {"F2:F3": 12}}
    assert [each.stated_total for each in files.documents(written(LINE, LINE, **merged))] == [12]
    assert str(files.refusal(written(LINE, ["B", *LINE[1:]], **merged))).startswith("Cells F2:F3 ")


def test_a_line_that_is_two_rows_high_is_one_line(files):
    merges = {f"{column}2:{column}3": value for column, value in zip("ABCDE", LINE, strict=True)}
    assert lines(files, written(merges=merges), "quantity") == [(2,)]


def test_a_value_that_a_merge_covers_is_not_read(files):
    content = written(LINE, [*LINE, 5], merges={"F2:F3": 20, "G2:H3": 1})
    assert lines(files, content, "tax_percent") == [(20,), (20,)]


def test_a_value_under_the_far_end_of_a_merged_header_is_refused(files):
    content = written([*LINE, 20, 1.2], [*LINE, None, 20], header=HEADER[:5], merges={"F1:G1": "taxPercent"})
    assert str(files.refusal(content)).startswith("Cell G3 ")


def test_calculated_formulas_are_read_even_if_zero_or_empty(files):
    assert lines(files, saved("formulas"), "unit_price", "tax_percent", "discount_percent") == [(10, 0, 0)]


def test_a_result_that_its_writer_supplied_is_read(files):
    content = written(LINE, change=lambda _, sheet: sheet.write_formula("F2", "=2*0.25", None, 0.5))
    assert lines(files, content, "tax_percent") == [(Decimal("0.5"),)]


UNCALCULATED = {
    "openpyxl": ("E2", lambda: saved("formulas", "openpyxl")),
    "XlsxWriter": ("H3", lambda: written(LINE, [*LINE, "=4*5"], at=2)),
    "a header": ("F1", lambda: written([*LINE, 20], header=[*HEADER[:5], '="taxPercent"'])),
    "a row of nothing else": (
        "A3",
        lambda: rewritten(written(LINE, ["=A2"] * 5), lambda xml: xml.replace("</f><v>0</v>", "</f>")),
    ),
    "a shared formula": (
        "F2",
        lambda: rewritten(
            written([*LINE, "=1"]), lambda xml: xml.replace("<f>1</f>", '<f t="shared" si="0"/>')
        ),
    ),
    "the rest of an array": (
        "B2",
        lambda: written(
            [None, None, *LINE[1:]],
            header=["remark", *HEADER[:5]],
            change=lambda _, sheet: sheet.write_array_formula("A2:B2", "{=C2:D2}"),
        ),
    ),
}


@pytest.mark.parametrize("case", UNCALCULATED)
def test_a_formula_that_was_never_calculated_is_refused(files, case):
    cell, make = UNCALCULATED[case]
    message = str(files.refusal(make()))
    assert message.startswith(f'Cell {cell} of the sheet "Orders" has a formula that was never calculated')


def test_such_a_formula_is_harmless_in_a_column_that_is_not_read(files):
    content = written([*LINE, 20, "=D2*E2"], [None] * 6 + ["=SUM(G2:G2)"])
    assert lines(files, content, "tax_percent") == [(20,)]


def test_results_that_may_be_out_of_date_are_noted(files):
    def by_hand(book, sheet):
        book.set_calc_mode("manual")
        sheet.write_formula("F2", "=4*5", None, 20)

    ((_, _, message),) = files.notes(written(LINE, change=by_hand))
    assert "out of date" in message


def test_days_count_from_1904_in_such_a_workbook_and_other_numbers_stay(files):
    documents = files.documents(saved("from_1904"))
    assert [(each.date, each.lines[0].unit_price) for each in documents] == [(DAY, 1), (DAY, 44_623)]

    for day, date_1904 in ((46_085, False), (44_623.5, True), (20_260_304, True)):
        assert files.documents(written(["A", day, *LINE[2:]], date_1904=date_1904))[0].date == DAY
    assert str(files.refusal(written(["A", "44623", *LINE[2:]], date_1904=True))).startswith("Cell B2 ")


def test_codes_are_read_as_shown_and_amounts_as_held(files):
    (document,) = files.documents(saved("codes"))
    (line,) = document.lines
    assert (document.number, line.item, line.quantity, line.unit_price) == ("SO-0007", "000-0042", 12, 3)


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("000-0000", 123456789, "12345-6789"),
        (r"00000\-0000", 1234, "00000-1234"),
        (r"000\.000\.000\-00", 1234567890, "012.345.678-90"),
        ('[Blue]"A;%"000_);[Red](0)', 7, "A;%007"),
        ('"{}"00', 7, "{}07"),
        ('"No. "General', 7, "No. 7"),
        (r"[<=9999999]###\-####;\(###\)\ ###\-####", 5551234, "555-1234"),
        (r"[<=9999999]###\-####;\(###\)\ ###\-####", 2125551234, "(212) 555-1234"),
        *((code, 7, None) for code in ("General", "0", "0_ ", "#,##0", '"$"0.00', "0E+00", "# ?/?", "@", "")),
    ],
)
def test_what_a_format_shows(code, number, shown):
    found = telling_format(code)
    assert (found and found.spell(number)) == shown


def test_a_code_that_has_lost_digits_is_a_problem(files):
    content = written([*LINE[:2], 1234567890123450000, 1, 1], [*LINE[:2], 123456789012345, 1, 1])
    assert files.places(content) == [(2, "item", "A")]


def test_what_is_hidden_or_passed_over_is_noted(files):
    assert len(lines(files, saved("hidden"), "item")) == 6
    assert files.notes(saved("hidden")) == [
        (3, None, "Hidden rows are read like the others. There are 3: 3 to 4, 6."),
        (None, "taxPercent", "Column F is hidden, and is read like the others."),
        (None, None, 'Only the sheet "Orders" is read, and no other one: "Read me".'),
        (None, None, 'Only the sheet "Orders" is read, and no hidden one: "Last month".'),
    ]
    assert len(files.notes(saved("hidden"), sheet="Orders")) == 2


def test_the_note_on_many_hidden_rows_stays_short(files):
    def hide(_, sheet):
        sheet.set_column("G:G", None, None, {"hidden": True})
        for row in range(1, 200, 2):
            sheet.set_row(row, 0)

    ((row, _, message),) = files.notes(written(*[LINE] * 200, change=hide))
    assert (row, "are 100: 2, 4," in message, message.endswith(" 40 and more.")) == (2, True, True)


def test_data_in_a_hidden_sheet_alone_is_read_only_by_name(files):
    def hide(book, sheet):
        book.add_worksheet("Cover").activate()
        sheet.hide()

    content = written(LINE, change=hide)
    assert files.refusal(content).choices == ["Orders"]
    assert len(files.documents(content, sheet="Orders")) == 1


def test_two_sheets_that_fit_after_mapping_need_the_flag(files):
    rest = {"number": "A", "date": "2026-03-04", "quantity": "1", "unitPrice": "1"}
    content = workbook(North=[["Code", "unit"], ["TEA", "box"]], South=[["Code"], ["MUG"]])
    assert files.refusal(content, columns={"item": "Code"}, constants=rest).choices == ["North", "South"]

    content = workbook(North=[HEADER, LINE], South=[["Order", "Day", "Code", "Qty", "Each"], LINE])
    assert '"South"' in files.notes(content)[0][2]


SPELLINGS = {
    "no positions": lambda xml: re.sub(r' r="\w+"', "", xml),
    "a prefix": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "single quotes and line breaks": lambda xml: xml.replace('"', "'").replace("><", ">\n<"),
    "spaces and a character reference": lambda xml: xml.replace('hidden="1"', 'hidden = "&#49;"'),
    "a comment": lambda xml: xml.replace("</row>", '</row><!-- <row r="4" hidden="1"><c r="D2"><f/></c> -->'),
    "an extension with a formula": lambda xml: xml.replace(
        "</worksheet>", '<extLst><ext xmlns:xm="urn:other"><xm:f>A1</xm:f></ext></extLst></worksheet>'
    ),
}


def busy(last=20):
    rows = [[*LINE[:2], (42, "000-0000"), 1, 1, (0.2, "0%"), '<f>hidden="1">'], [*LINE, 0], [*LINE, last]]
    return written(
        *rows,
        merges={"F2:F3": 1},
        change=lambda _, sheet: sheet.set_row(2, None, None, {"hidden": True}),
    )


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_ways_to_write_the_same_xml_read_alike(files, spelling):
    content = rewritten(busy(), SPELLINGS[spelling])
    assert lines(files, content, "item", "tax_percent") == [("000-0042", 20), ("TEA", 20), ("TEA", 20)]
    assert [row for row, _, _ in files.notes(content)] == [3]
    assert str(files.refusal(rewritten(busy("=4*5"), SPELLINGS[spelling]))).startswith("Cell F4 ")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_it_does_not_matter_where_the_xml_is_cut(monkeypatch, spelling):
    parts = WorkbookParts(zipfile.ZipFile(io.BytesIO(rewritten(busy("=4*5"), SPELLINGS[spelling]))))
    whole = sheet_markup.read_markup(parts, "Orders", parts.formats())
    assert whole.merges and whole.uncalculated and whole.hidden_rows
    for size in range(1, 60):
        monkeypatch.setattr(sheet_markup, "_PIECE_BYTES", size)
        assert sheet_markup.read_markup(parts, "Orders", parts.formats()) == whole


@pytest.mark.parametrize("part", [SHEET, "xl/workbook.xml", "xl/styles.xml", "xl/_rels/workbook.xml.rels"])
def test_a_part_that_declares_an_entity_is_refused(files, part):
    content = rewritten(busy(), lambda xml: xml.replace("?>", '?><!DOCTYPE x [<!ENTITY e "1">]>', 1), part)
    assert "damaged, or is not an XLSX" in str(files.refusal(content))


def test_a_sheets_xml_is_not_held_in_memory():
    rows = "<row><c><f>1+1</f><v>2</v></c><c><v>3</v></c></row>" * 20_000
    content = rewritten(written(LINE), lambda xml: xml.replace("</sheetData>", rows + "</sheetData>"))
    parts = WorkbookParts(zipfile.ZipFile(io.BytesIO(content)))
    tracemalloc.start()
    try:
        assert sheet_markup.read_markup(parts, "Orders", ()).has_formulas
        assert tracemalloc.get_traced_memory()[1] < len(rows) / 2
    finally:
        tracemalloc.stop()


def test_the_workbooks_default_format_counts_too(files):
    content = written([*LINE[:3], "2", "3", 0.2], default_format_properties={"num_format": 9})
    assert lines(files, content, "tax_percent") == [(20,)]
