"""The summary, the journal and the files agree with the documents, through parts, voids and credits."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from tests.books.steps import AMOUNTS, MARCH, records, summary, table
from tests.invoicing.steps import CREDITING, set_company
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.laws.showing import added_by_key
from tests.laws.trade import Trade
from tests.support.builders import INVOICING

SEEDS = range(2)  # raise it for a longer search
ACCOUNTS = 15
MONTHS = {
    "2026-03": {"dateFrom": "2026-03-01", "dateTo": "2026-03-31"},
    "2026-04": {"dateFrom": "2026-04-01", "dateTo": "2026-04-30"},
}
SIGNED = {name: f"signed{name[0].upper()}{name[1:]}" for name in AMOUNTS[:3]}
CREDITED = {"REVENUE": "netAmount", "TAX": "taxAmount", "ROUNDING": "roundingAmount"}
DEBITED = {"RECEIVABLE": "dueAmount", "PREPAID": "prepaidAmount"}


def sign(document):
    return -1 if document.kind == "CreditNote" else 1


def figures(documents, names, *by):
    return added_by_key(
        ((*(d[key] for key in by), name), sign(d) * getattr(d, name)) for d in documents for name in names
    )


def rate(row):
    return None if row.isEffective else (row.category, Decimal(row.percent), row.name)


def rated(document, name):
    """Its taxes without a rate count as one, on one net."""
    own = [(rate(row), getattr(row, name)) for row in document.taxByRate]
    return dict(own).items() if name == "netAmount" else own


async def trade_for_two_months(api, random):
    terms = [some_terms(random, n) for n in range(ACCOUNTS)]
    rates = None, "0.007", "0.853217"
    terms = [own | {"exchangeRate": random.choice(rates)} for own in terms] * 2
    orders = [some_order(random, f"SO-{n}", each) for n, each in enumerate(terms)]
    await set_up_parties(api, orders)
    await set_company(api, currency="CHF")
    await api.stock(TEA=1_000_000)
    trade = Trade(api, random)
    await trade.save(orders)
    for day in (f"2026-03-{random.randint(2, 30):02}", "2026-03-31", "2026-04-01", "2026-04-30"):
        made = await trade.convert_some(INVOICING, documentDate=day, consolidate=random.random() < 0.5)
        made += await trade.convert_some(CREDITING, documentDate=day, rebill=random.random() < 0.7)
        for each in made:
            each.update(date=day, prepaidAmount=each.totalAmount + each.roundingAmount - each.dueAmount)
        await trade.void_some(8)
    return [each for each in trade.standing if each.sources]


def check_summary(summaries, documents):
    def shown(names, days=False):
        for own in summaries:
            for part in own.days if days else [own]:
                yield from (((own.currency, *[part.get("date")] * days, n), part[n]) for n in names)

    assert added_by_key(shown(AMOUNTS)) == figures(documents, AMOUNTS, "currency")
    assert added_by_key(shown(AMOUNTS, days=True)) == figures(documents, AMOUNTS, "currency", "date")
    counted = {"Invoice": "invoices", "CreditNote": "creditNotes"}
    assert added_by_key(shown(counted.values())) == Counter((d.currency, counted[d.kind]) for d in documents)


async def check_rates(api, period, documents):
    shown = "currency taxByRate { category name percent isEffective netAmount taxAmount }"
    summaries = await api.call("salesSummary", shown, **MARCH | period)
    assert all(len({*map(rate, each.taxByRate)}) == len(each.taxByRate) for each in summaries)
    for name in ("netAmount", "taxAmount"):
        assert added_by_key(
            ((s.currency, rate(row)), row[name]) for s in summaries for row in s.taxByRate
        ) == added_by_key(
            ((d.currency, key), sign(d) * amount) for d in documents for key, amount in rated(d, name)
        )


def check_journal(rows, documents):
    assert {row.number for row in rows} == {each.number for each in documents}
    for debit, credit in (("debit", "credit"), ("companyDebit", "companyCredit")):
        sides = [(row.number, Decimal(row[debit]), Decimal(row[credit])) for row in rows if row[debit]]
        assert sides and all(min(amounts) == 0 for _, *amounts in sides)
        assert added_by_key((number, debited - credited) for number, debited, credited in sides) == {}
    names = CREDITED | DEBITED
    balances = ((row, Decimal(row.debit) - Decimal(row.credit)) for row in rows)
    assert added_by_key(
        ((row.currency, row.number, names[row.purpose]), balance if row.purpose in DEBITED else -balance)
        for row, balance in balances
    ) == figures(documents, names.values(), "currency", "number")


def check_documents(rows, objects, documents):
    for exported in (rows, objects):
        assert added_by_key(
            ((each.number, name), each[column]) for each in exported for name, column in SIGNED.items()
        ) == figures(documents, SIGNED, "number")
    taxes = added_by_key((each.number, each.taxAmount) for each in documents)
    assert added_by_key((row.number, row.lineTaxAmount) for row in rows if row.status != "VOID") == taxes
    assert added_by_key((each.number, line.taxAmount) for each in objects for line in each.lines) == taxes


@pytest.mark.parametrize("seed", SEEDS)
async def test_all_agree_to_the_cent(api, seed):
    standing = await trade_for_two_months(api, Random(seed))

    for month, period in MONTHS.items():
        documents = [each for each in standing if each.date.startswith(month)]
        everything = await table(api, "documents.csv", includeVoid="true", **period)
        assert {"CreditNote", "VOID"} <= {value for row in everything for value in (row.kind, row.status)}
        check_summary(await summary(api, **period), documents)
        await check_rates(api, period, documents)
        check_journal(await table(api, "journal.csv", **period), documents)
        check_documents(everything, await records(api, **period), documents)
