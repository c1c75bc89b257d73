import datetime as dt
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.dates import read_date, read_moment
from domain.exchange.imports.values.numbers import read_number, read_percentage, read_price, read_whole_number

seeded = settings(derandomize=True, deadline=None, max_examples=200)
amounts = st.decimals(min_value=-(10**8), max_value=10**8, places=6)


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1,234", ".", "1234"),
        ("1,234", ",", "1.234"),
        ("12,34,567.5", ".", "1234567.5"),
        (",5", ",", "0.5"),
        ("1.2E+03", ".", "1200"),
        ("(1,000.50)", ".", "-1000.5"),
        ("10,5-", ",", "-10.5"),
        ("−3", ".", "-3"),
        ("\uff11\uff12\uff0e\uff15", ".", "12.5"),
        ("0.1234567", ".", "0.1234567"),
    ],
)
def test_numbers_are_read_exactly(text, mark, value):
    assert read_number(text, mark) == Decimal(value)


@pytest.mark.parametrize(
    "text",
    ["NaN", "inf", "1,5", "0,123", "1,23,4", "1 2", "1_000", "1.2.3", "--1", "10²", "1e999", "9" * 60, "5%"],
)
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(UnreadableCell, match="is not a number"):
        read_number(text, ".")


def test_a_sign_is_allowed_where_it_belongs():
    assert read_price("-£1,200.50", ".") == Decimal("-1200.5")
    assert read_price("2,50 €", ",") == Decimal("2.5")
    assert read_percentage("7.5 %", ".") == Decimal("7.5")


def test_a_whole_number_is_never_rounded():
    assert read_whole_number("12.0", ".") == 12
    with pytest.raises(UnreadableCell, match="whole"):
        read_whole_number("1.5", ".")


@seeded
@given(amounts, st.sampled_from([".", ".,", ". ", ".'", ",", ",.", ", "]))
def test_numbers_round_trip_in_every_notation(amount, marks):
    text = f"{amount:,f}".translate({ord("."): marks[0], ord(","): marks[1:]})
    assert read_number(text, marks[0]) == amount


@seeded
@given(amounts)
def test_number_cells_have_no_float_noise(amount):
    assert read_number(float(amount), ",") == amount


@seeded
@given(st.text("0123456789.,-+()eE '%$−²\u0663", max_size=12) | st.text(), st.sampled_from(".,"))
def test_any_text_is_a_finite_number_or_unreadable(text, mark):
    for read in (read_number, read_price, read_percentage, read_whole_number):
        with suppress(UnreadableCell):
            assert Decimal(read(text, mark)).is_finite()


@seeded
@given(
    st.datetimes(dt.datetime.fromisoformat("1970-01-01"), dt.datetime.fromisoformat("2068-12-31")),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y%m%d",
            "%d/%m/%Y",
            "%d.%m.%y",
            "%d-%m-%Y",
            "%m/%d/%Y",
            "%d-%b-%y",
            "%A, %B %d, %Y",
        ]
    ),
    st.sampled_from(["", " %H:%M", "T%H:%M:%S.%fZ", " %I:%M:%S %p", "T%H:%M:%S-11:00"]),
)
def test_dates_round_trip_in_every_spelling(moment, day, time):
    order = "mdy" if day.startswith("%m") else "dmy"
    assert read_date(moment.strftime(day + time), order) == moment.date()


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("3rd Sept 2026 12:05 am", "2026-09-03T00:05Z"),
        ("2026-03-14T10:00:00.25+05:30", "2026-03-14T04:30:00.25Z"),
        ("14/3/2026 1:30 PM", "2026-03-14T13:30Z"),
        (46095.5, "2026-03-14T12:00Z"),
    ],
)
def test_moments_keep_their_time_and_offset(cell, moment):
    assert read_moment(cell, "dmy") == dt.datetime.fromisoformat(moment)


@pytest.mark.parametrize(
    "text", ["2026-02-30", "26-03-14", "March 2026", "14 Foo 2026", "12", "2026-03-14 25:00"]
)
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(UnreadableCell, match="is not a date"):
        read_date(text, "dmy")


@seeded
@given(
    st.from_regex(r"\d{1,4}[-/. ](\d{1,2}|mar|x)[-/. ]\d{1,4}( \d\d:\d\d([-+]\d\d)?)?", fullmatch=True)
    | st.text()
)
def test_any_text_is_a_date_or_unreadable(text):
    with suppress(UnreadableCell):
        assert read_moment(text, "mdy").utcoffset() is not None
