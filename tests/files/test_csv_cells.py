"""How an export writes its cells."""

import csv
import io
from decimal import Decimal

import hypothesis
from hypothesis import strategies as st

from domain.exchange.exports.formats import csv_bytes


def read_back(*column):
    text = csv_bytes([value, 1] for value in column).decode()
    return [cell for cell, _ in csv.reader(io.StringIO(text, newline=""))]


def test_hidden_formulas_are_defused_and_numbers_stay_numbers():
    for text in (" =1", "\t1", "\r1", "\n=1", "\uff1d1"):
        assert read_back("A-1", text) == ["A-1", "'" + text]
    assert read_back(Decimal("-2.50"), Decimal("1E+3"), Decimal("1E-7")) == ["-2.50", "1000", "0.0000001"]
    assert read_back(-2, "-2", None, True, 1) == ["-2", "'-2", "", "true", "1"]


@hypothesis.settings(derandomize=True, deadline=None, database=None)
@hypothesis.given(st.lists(st.text('a,"\r\n ').map("x{}".format)))
def test_any_text_is_written_as_the_csv_module_would(texts):
    expected = io.StringIO()
    csv.writer(expected).writerows([text, 1] for text in texts)
    assert csv_bytes([text, 1] for text in texts).decode() == expected.getvalue()
