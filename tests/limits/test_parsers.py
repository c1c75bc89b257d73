"""Our own parsers read what they should exactly, and refuse the rest in their own words."""

import base64
import datetime as dt
import json
from decimal import Decimal

import pytest
from graphql import parse_value
from hypothesis import example, given, settings
from hypothesis import strategies as st

from db.documents.conditions import DOCUMENT_FIELDS
from db.model.codes import Operator
from domain.basics import checks
from domain.basics.errors import Refusal
from graph import ids
from graph.schema import schema
from tests.support.builders import condition, line, order

seeded = settings(derandomize=True, deadline=None, database=None)

DECIMAL, DATE, MOMENT = (schema._schema.type_map[name] for name in ("Decimal", "Date", "DateTime"))

LEAVES = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
ANY_JSON = LEAVES | st.lists(LEAVES, max_size=2) | st.dictionaries(st.text(), LEAVES, max_size=2)
AMOUNTS = st.decimals("-999999999999.999999", "999999999999.999999", places=6)
OFFSETS = st.integers(-1_439, 1_439).map(lambda minutes: dt.timezone(dt.timedelta(minutes=minutes)))


def drawn(strategy, count):
    """Seeded examples, for a test that has to await each."""
    examples = []

    @settings(seeded, max_examples=count)
    @given(strategy)
    def collect(value):
        examples.append(value)

    collect()
    return examples


def read(scalar, value):
    """None if it is refused, with a short message that shows a right example."""
    try:
        return scalar.parse_value(value)
    except ValueError as error:
        assert "such as" in str(error) and len(str(error)) < 200
        return None


@seeded
@given(AMOUNTS)
def test_a_decimal_keeps_every_digit_as_a_string_a_number_or_a_literal(amount):
    text = DECIMAL.serialize(amount)
    literals = (DECIMAL.parse_literal(parse_value(each)) for each in (text, f'"{text}"'))
    assert {DECIMAL.parse_value(text), DECIMAL.parse_value(amount), *literals} == {amount}
    assert "e" not in text.lower() and checks.amount(amount, "quantity") == amount


@seeded
@given(ANY_JSON | st.text("0123456789.eE+-_ ,", max_size=16))
@example("1e999999999")
@example("0e-999999999")
@example("1.0000000000000000000000000000000001")
def test_anything_read_as_an_amount_is_refused_or_kept_without_rounding(value):
    if (number := read(DECIMAL, value)) is None:
        return
    assert number == Decimal(value)
    try:
        kept = checks.amount(number, "quantity")
    except Refusal as refused:
        assert "at most" in str(refused)
    else:
        assert kept == number and len(DECIMAL.serialize(kept)) <= 20


@pytest.mark.parametrize(
    ("scalar", "values"),
    [
        (DECIMAL, ["NaN", "Infinity", "1_000", " 1", "1\n", "١٢", "1,5", "", ".", "9" * 101, True, 0.1]),
        (DATE, ["2030013199", "2030-W05-4", "2030-02-30", "2030-1-31", "2030-01-31T00:00:00Z", 20300131]),
        (MOMENT, ["2030-01-31", "2030-01-31T18:00:00", "2030-01-31T18.5Z", "0001-01-01T00:00:00+01:00"]),
    ],
)
def test_near_misses_are_refused(scalar, values):
    assert [value for value in values if read(scalar, value) is not None] == []


@seeded
@given(st.dates(), st.dates(dt.date(2, 1, 1), dt.date(9998, 1, 1)), st.times(), OFFSETS)
def test_dates_and_times_come_back_as_they_were_sent(day, inner_day, time, offset):
    moment = dt.datetime.combine(inner_day, time, offset)
    assert DATE.parse_value(DATE.serialize(day)) == day
    assert MOMENT.parse_value(MOMENT.serialize(moment)) == moment
    assert MOMENT.parse_value(MOMENT.serialize(moment).replace("+00:00", "Z").lower()) == moment


@seeded
@given(
    ANY_JSON | st.from_regex(r"\d{4}-?\d\d-?\d\d(.\d\d[:.]\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?)?", fullmatch=True)
)
def test_anything_read_as_a_date_or_time_is_refused_or_means_what_it_says(value):
    day, moment = read(DATE, value), read(MOMENT, value)
    assert day is None or day.isoformat() == value
    assert moment is None or moment.utcoffset() == dt.timedelta(0)


@seeded
@given(
    st.integers(1, 10**18 - 1), st.integers(1, 10**18 - 1), st.text() | st.text("0123456789-", max_size=42)
)
def test_ids_come_back_and_other_text_names_nothing(batch, line_id, text):
    assert ids.batch_and_line(ids.batch_line_id(batch, line_id)) == (batch, line_id)
    assert all(abs(number) < 2**63 for number in (ids.row_id(text), *ids.batch_and_line(text)))
    assert ids.row_id(text) <= 0 or text.lstrip("0") == str(ids.row_id(text))


SORTED = """query($order: DocumentOrder, $after: String) {
    documents(kind: "SalesOrder", orderBy: $order, first: 3, after: $after) {
        nodes { id } pageInfo { hasNextPage endCursor } } }"""
ORDERS = [
    {"field": field, "descending": d}
    for field in ("DATE", "NUMBER", "ACCOUNT", "NET_AMOUNT")
    for d in (False, True)
]
NAMES = st.none() | st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=4)


async def test_cursors_lead_through_every_document_once_whatever_it_is_sorted_by(api):
    sketches = drawn(st.tuples(NAMES, st.decimals(-2, 2, places=1), st.integers(1, 3)), 20)
    saved = await api.save(
        *(
            order(f'"{n}é\\', line(price=price), accountName=name, date=f"2026-03-0{day}")
            for n, (name, price, day) in enumerate(sketches)
        )
    )
    for sorting in ORDERS:
        whole = await api.call("documents", "nodes { id }", kind="SalesOrder", orderBy=sorting)
        page = await api.ask(SORTED, order=sorting)
        walked = page.nodes
        while page.pageInfo.hasNextPage:
            page = await api.ask(SORTED, order=sorting, after=page.pageInfo.endCursor)
            walked += page.nodes
        assert walked == whole.nodes and len(walked) == len(saved), sorting


async def test_a_made_up_cursor_is_refused_or_is_just_a_position(api):
    await api.save(order("SO-1"))
    edges = [
        "0e-99999",
        "0e999999",
        "1e-99999",
        "1e99999",
        "NaN",
        "\0",
        "0001-01-01",
        "9999-12-31",
        2**63,
        -1,
    ]
    keys = [[edge, 1] for edge in edges] + [["1", edge] for edge in edges] + drawn(ANY_JSON, 20)
    cursors = [base64.urlsafe_b64encode(json.dumps(key).encode()).decode() for key in keys]
    for cursor in (*cursors, *drawn(st.text(), 10)):
        for sorting in ORDERS[::2]:
            for error in (await api.raw(SORTED, order=sorting, after=cursor)).get("errors", []):
                assert error.extensions.code == "INVALID_INPUT" and "cursor" in error.message, (
                    cursor,
                    sorting,
                )


TEXTS = ["a", "B", "é", "100%", "o'clock", "{a,b}", "NULL", "\\"]
VALUES = {
    "account": TEXTS,
    "netAmount": ["-20", "0", "9", "10.00", "100"],
    "date": ["2026-03-01", "2026-03-02"],
}
MEANINGS = {
    "IN": lambda value, among: value in among,
    "NOT_IN": lambda value, among: value not in among,
    "AT_LEAST": lambda value, bounds: value is not None and value >= bounds[0],
    "AT_MOST": lambda value, bounds: value is not None and value <= bounds[0],
    "IS_SET": lambda value, _: value is not None,
    "IS_EMPTY": lambda value, _: value is None,
}


@st.composite
def sound_conditions(draw):
    field, operator = draw(st.sampled_from(list(VALUES))), draw(st.sampled_from(list(MEANINGS)))
    sizes = {"IN": (0, 3), "NO": (0, 3), "AT": (1, 1), "IS": (0, 0)}[operator[:2]]
    values = st.lists(st.sampled_from(VALUES[field]), min_size=sizes[0], max_size=sizes[1])
    return condition(field, operator, *draw(values))


def meets(document, wanted):
    kind = Decimal if wanted["field"] == "netAmount" else str
    return MEANINGS[wanted["operator"]](getattr(document, wanted["field"]), list(map(kind, wanted["values"])))


async def test_conditions_select_what_a_plain_reading_of_them_selects(api):
    assert MEANINGS.keys() == set(Operator)
    saved = await api.save(
        *(
            order(
                f"SO-{n}",
                line(1, price=VALUES["netAmount"][n % 5]),
                account=account,
                date=VALUES["date"][n % 2],
            )
            for n, account in enumerate([None, *TEXTS])
        )
    )
    for where in drawn(st.lists(sound_conditions(), min_size=1, max_size=2), 100):
        found = await api.call("documents", "nodes { id }", kind="SalesOrder", filter={"where": where})
        expected = {each.id for each in saved if all(meets(each, wanted) for wanted in where)}
        assert {each.id for each in found.nodes} == expected, where


async def test_any_condition_is_refused_or_runs(api):
    await api.save(order("SO-1", attributes={"size": "9"}), order("SO-2", attributes={"size": {"odd": [1]}}))
    fields = st.sampled_from([*DOCUMENT_FIELDS, "attributes.size"]) | st.text().map("attributes.{}".format)
    values = (
        st.sampled_from(["9" * 30, "9" * 31, "1\n", "0001-01-01", "20260302", "", "\0", "1e9"]) | st.text()
    )
    operators = st.sampled_from(list(MEANINGS))
    for field, operator, given_values in drawn(
        st.tuples(fields, operators, st.lists(values, max_size=1)), 150
    ):
        where = [condition(field, operator, *given_values)]
        query = (
            'query($filter: DocumentFilter) { documents(kind: "SalesOrder", filter: $filter) { totalCount } }'
        )
        errors = (await api.raw(query, filter={"where": where})).get("errors", [])
        assert {error.extensions.code for error in errors} <= {"INVALID_INPUT"}, where
