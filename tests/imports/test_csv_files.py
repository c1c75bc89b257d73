import csv
import datetime as dt
import io
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from db.model.codes import Reason
from domain.exchange.imports.errors import FileRefusal
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading.reader import read_documents
from domain.exchange.imports.tables.table import MAX_FILE_BYTES
from tests.imports.uploading import HEADER

CLEAN = HEADER + "007,2026-03-14,Café,1200,1234.5\n007,2026-03-14,0042,2,0.25\n8,2026-04-03,B,3.5,-10\n"
seeded = settings(derandomize=True, deadline=None, max_examples=150)

UNTIDY = {
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands spaces": CLEAN.replace("1234", "1\xa0234"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "BOM before a quote": "\ufeff" + CLEAN.replace("number", '"number"'),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "padding": CLEAN.replace("Café", '"Café"').replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "titles": "sep=,\nOpen orders; all\nDate,today\n\n" + CLEAN,
    "header spelling": CLEAN.replace("unitPrice", "UNIT_price ").replace("number", "Number"),
    "repeated header": CLEAN.replace("\n8,", f"\n{HEADER}8,"),
    "separator after rows": HEADER + CLEAN.removeprefix(HEADER).replace("\n", ",\n"),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-04-03", "03/04/2026"),
    "month first": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-04-03", "4/3/26"),
    "times of day": CLEAN.replace("14,C", "14 08:26,C").replace("14,0", "14 08:27,0"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
}


def test_a_clean_file_keeps_codes_as_text_and_numbers_lines_by_position(files):
    first, second = files.documents(CLEAN)
    assert (first.number, first.date, second.number) == ("007", dt.date(2026, 3, 14), "8")
    assert [(line.number, line.item, line.quantity, line.unit_price) for line in first.lines] == [
        (1, "Café", 1200, Decimal("1234.5")),
        (2, "0042", 2, Decimal("0.25")),
    ]


@pytest.mark.parametrize("name", UNTIDY)
def test_an_untidy_file_reads_like_a_clean_one(files, name):
    assert files.documents(UNTIDY[name]) == files.documents(CLEAN)


def test_an_ambiguous_date_needs_the_flag(files):
    text = HEADER + "1,03/04/2026,A,1,1\n"
    refusal = files.refusal(text)
    assert '"03/04/2026" in row 2, column "date"' in str(refusal)
    assert (refusal.option, refusal.headers) == ("date_order", HEADER.strip().split(","))
    assert files.documents(text, date_order="mdy")[0].date == dt.date(2026, 3, 4)


def test_a_date_that_is_the_same_either_way_needs_no_flag(files):
    assert files.documents(HEADER + "1,04/04/2026,A,1,1\n")[0].date == dt.date(2026, 4, 4)


@pytest.mark.parametrize(("cell", "mark"), [('"1,234"', ","), ("1.234", ".")])
def test_an_ambiguous_number_needs_the_flag(files, cell, mark):
    text = HEADER + f"1,2026-03-14,A,{cell},1\n"
    assert files.refusal(text).option == "decimal_mark"
    assert files.documents(text, decimal_mark=mark)[0].lines[0].quantity == Decimal("1.234")


def test_the_last_row_can_settle_the_first(files):
    text = HEADER + "1,03/04/2026,A,1.234,1\n" * 500 + '2,04/13/2026,A,1,"0,5"\n'
    first, _ = files.documents(text)
    assert (first.date, first.lines[0].quantity) == (dt.date(2026, 3, 4), 1234)


def test_mixed_notations_are_refused_until_one_is_chosen(files):
    text = HEADER + '1,2026-03-14,A,1.5,1\n2,2026-03-14,A,"2,5",1\n'
    assert '"1.5" in row 2, column "quantity" but "2,5" in row 3' in str(files.refusal(text))
    assert files.places(text, decimal_mark=".") == [(3, "quantity", "2")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_the_flag(files, encoding):
    refusal = files.refusal(CLEAN.encode(encoding))
    assert "is not UTF-8" in str(refusal)
    assert "name its encoding" in str(refusal)
    assert files.documents(CLEAN.encode(encoding), encoding=encoding) == files.documents(CLEAN)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("encoding", "nope"),
        ("encoding", "hex"),
        ("encoding", "utf-16"),
        ("date_order", "ymd"),
        ("decimal_mark", ";"),
    ],
)
def test_a_wrong_option_is_named(files, option, value):
    assert files.refusal(CLEAN, **{option: value}).option == option


def test_a_stray_quote_never_swallows_rows(files):
    text = HEADER + '1,2026-03-14,"A,1,1\n2,2026-03-14,"B",1,1\n'
    assert "Row 2 has a quote" in str(files.refusal(text))


def test_a_row_with_too_many_cells_is_a_problem(files):
    assert files.places(HEADER + "1,2026-03-14,A,1,2,5\n") == [(2, None, "1")]


def test_an_empty_file_is_refused_but_a_bare_header_is_not(files):
    assert "empty" in str(files.refusal("\n"))
    assert files.entries(HEADER) == []


@pytest.mark.parametrize("text", [HEADER + "," * 200_000, "a," * 2_000], ids=["long row", "many columns"])
def test_oversized_rows_are_refused(files, text):
    assert files.refusal(text).code == Reason.LIMIT_EXCEEDED


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(FileRefusal, match="200 MB"):
        read_documents(path, ImportOptions())


def test_a_tab_separated_cell_may_start_with_a_quoted_word(files):
    text = 'number\tdate\titem\tquantity\tunitPrice\n1\t2026-03-14\t"Best" mug, 3" tall\t1\t2\n'
    assert files.documents(text)[0].lines[0].item == '"Best" mug, 3" tall'


codes = st.text('ab07é,;|\t"\n', min_size=1, max_size=6).map(lambda text: f"<{text}>")
amounts = st.decimals(min_value=-(10**6), max_value=10**6, places=2)


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(["1", "01", "A"]), codes, amounts), min_size=1, max_size=12),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_written_rows_round_trip(files, rows, separator, mark, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerow(HEADER.strip().split(","))
    expected = {}
    for number, item, price in rows:
        writer.writerow([number, "2026-03-14", item, 1, str(price).replace(".", mark)])
        expected.setdefault(number, []).append((item, price))
    assert [
        (document.number, [(line.item, line.unit_price) for line in document.lines])
        for document in files.documents(text.getvalue(), constants={"kind": "PurchaseOrder"})
    ] == list(expected.items())


@seeded
@given(
    st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=2) | st.sampled_from([b'"', b",", b"\n"]))
    )
)
def test_a_damaged_file_gives_entries_or_a_refusal(files, edits):
    content = bytearray(CLEAN.encode())
    for position, replacement in edits:
        content[position : position + 1] = replacement
    with suppress(FileRefusal):
        for entry in files.entries(bytes(content)):
            assert (entry.value is None) == bool(entry.problems)
