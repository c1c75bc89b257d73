"""All that must know of a line's price knows each of its fields. The model supplies the cases."""

from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy.dialects import postgresql

from db.documents.credits import IS_DEARER
from db.documents.document_lines import is_negative
from db.model.codes import TaxCategory
from db.model.documents import MONEY_FIELDS, PRICE_FIELDS, RATE_FIELDS, GivenLine
from db.model.fields import Form, declared
from domain.documents import money
from domain.documents.loading import named_documents, with_lines
from domain.exchange.imports.fields import Subject
from domain.rendering.e_invoices import content
from domain.rendering.printing.wording.language import language_of
from domain.rendering.printing.wording.line_table import line_table
from tests.imports.uploading import upload
from tests.invoicing.steps import bill, made
from tests.support.builders import order

FIELDS = {field.name: field for field in declared(GivenLine)}
COLUMNS = {field.argument: field.name for field in Subject.DOCUMENTS.fields if field.of_line}
PLAIN = {"item": "TEA", "quantity": "4", "unit_price": "10", "stocked": False}
SAMPLES = {Decimal: "6", Form.PERCENT: "25", Form.QUANTITY: "2", TaxCategory: "EXEMPT", bool: True}
# For each field that could hold a figure or a switch, the plain line with that field changed.
VARIED = {name: PLAIN | {name: SAMPLES[f.form]} for name, f in FIELDS.items() if f.form in SAMPLES}
PRICED = {name: VARIED[name] for name in PRICE_FIELDS}
BY_FORMULA = {name: line for name, line in PRICED.items() if name not in {*RATE_FIELDS, "amount"}}


def as_order(number, line):
    return order(number, {FIELDS[name].api_name: value for name, value in line.items()})


async def whole(site, documents):
    rows = await named_documents(site.db, await site.reach(), [int(each.id) for each in documents])
    return await with_lines(site.db, rows)


async def saved(site, api, lines):
    """An order for each line, by its name."""
    documents = await api.save(*(as_order(name, line) for name, line in lines.items()))
    return {each.number: each for each in await whole(site, documents)}


def negated(line, names):
    return line | {name: f"-{line[name]}" for name in names if name in line}


async def test_the_price_fields_are_those_that_change_the_figures(site, api):
    documents = await saved(site, api, VARIED | {"plain": PLAIN})

    plain = documents["plain"].tax_by_rate
    assert {name for name in VARIED if documents[name].tax_by_rate != plain} == {*PRICE_FIELDS, "quantity"}


async def test_a_client_reads_each_back(api):
    for name, line in PRICED.items():
        selection = f"documents {{ lines {{ nodes {{ value: {FIELDS[name].api_name} }} }} }}"
        (document,) = (await api.do("saveDocuments", selection, documents=[as_order(name, line)])).documents
        value = document.lines.nodes[0].value
        assert FIELDS[name].type(value) == FIELDS[name].type(line[name]), name


async def test_a_price_that_follows_from_an_amount_gives_that_amount(site, api):
    lines = {name: line | {"unit_price": None, "amount": "18"} for name, line in BY_FORMULA.items()}
    for name, document in (await saved(site, api, lines)).items():
        assert money.amount_of(replace(document.lines[0], amount=None), "GBP") == 18, name


async def test_what_a_part_states_comes_to_what_it_bills(site, api):
    for each in await api.save(*(as_order(name, line) for name, line in BY_FORMULA.items())):
        await bill(api, each, 1)

    parts = await whole(site, await made(api))
    assert len(parts) == len(BY_FORMULA)
    for part in parts:
        (line,) = part.lines
        assert money.amount_of(replace(line, amount=None), "GBP") == line.net, part.source_number
        assert content.item(part, line).net_price == line.net, part.source_number


async def test_the_page_shows_each(site, api):
    for name, document in (await saved(site, api, PRICED)).items():
        if name != "amount":  # it is shown as the net, which is kept here
            other = Decimal(1) if FIELDS[name].type is Decimal else None
            changed = replace(document, lines=[replace(document.lines[0], **{name: other})])
            tables = [line_table(each, language_of("en"), priced=True) for each in (document, changed)]
            assert tables[0] != tables[1], name


async def test_sql_prices_a_line_as_python_does(site, api):
    negative = is_negative.compile(dialect=postgresql.dialect())
    coupons = {f"-{name}": negated(line, MONEY_FIELDS) for name, line in PRICED.items()}
    for name, document in (await saved(site, api, PRICED | coupons)).items():
        (line,) = document.lines
        rows = await site.sql(
            f"""select {IS_DEARER}, {negative} from document_lines, document_lines l, (
                select 1.0 as quantity, {money.worth(line, Decimal(1))} + more as exact_amount
                from unnest(array[0, 0.02]) more) c
            where l.id = {line.id} and document_lines.id = l.id order by c.exact_amount"""
        )
        assert [tuple(row) for row in rows] == [(False, line.is_negative), (True, line.is_negative)], name


@pytest.mark.parametrize("value", ["100", "-100"])
async def test_a_line_is_refused_or_knows_whether_it_is_a_discount(site, api, value):
    for name in MONEY_FIELDS:
        given = [as_order(name, PLAIN | {name: value})]
        answer = await api.call("saveDocuments", "documents { id } errors { code }", documents=given)
        documents = await whole(site, answer.documents or [])
        assert [each.lines[0].is_negative for each in documents] == [each.net < 0 for each in documents], name
        assert documents or [error.code for error in answer.errors] == ["INVALID_INPUT"], name


async def test_a_file_prices_sales_returns_and_exchanges_alike(site, api):
    nets = {name: each.net for name, each in (await saved(site, api, PRICED)).items()}
    returned = PLAIN | {"quantity": "-10"}
    names = ["item", "quantity", *PRICE_FIELDS]
    text, expected = f"number,date,discountAmount,{','.join(COLUMNS[name] for name in names)}\n", {}
    for name, line in PRICED.items():
        net, sent_back = nets[name], negated(line, ["quantity", *{*MONEY_FIELDS} - {"unit_price"}])
        cases = {
            "sold": ([line], "", "SalesOrder", net),
            "sent back": ([sent_back], "", "SalesReturn", net),
            "refunded": ([negated(line, MONEY_FIELDS)], "", "SalesReturn", net),
            "outweighed": ([sent_back, returned | {"quantity": "10"}], "", "SalesOrder", 100 - net),
            "exchanged": ([line, returned], "", "SalesReturn", 100 - net),
            "given away": ([line, returned], net, "SalesReturn", 100),
        }
        for case, (lines, discount, *outcome) in cases.items():
            expected[f"{name} {case}"] = outcome
            for each in lines:
                text += f"{name} {case},2026-03-02,{discount},{','.join(each.get(n, '') for n in names)}\n"

    assert (await upload(api, text))[1].problems == []

    documents = await whole(site, [*await api.documents("SalesOrder"), *await api.documents("SalesReturn")])
    assert {each.number: [each.kind, each.net] for each in documents if each.number not in nets} == expected
