"""Whose orders may share an invoice, and on what terms."""

import pytest

from domain.conversions.actions.api import Result
from tests.conversions.test_actions import install
from tests.invoicing.steps import invoiced, made, set_account, set_company
from tests.support.builders import CONSOLIDATE, order, selection_input


async def test_differently_named_buyers_never_merge_and_the_preview_knows(api):
    names = ["Ann Lee", "Bob", "ANN  lee ", None]
    saved = await api.stocked(*(order(f"SO-{n}", account="CASH", accountName=x) for n, x in enumerate(names)))

    preview = await api.call(
        "previewConversion", "documents", selection=selection_input(saved, options=CONSOLIDATE)
    )
    await api.convert(saved, options=CONSOLIDATE)

    assert (preview.documents, [len(each.lines.nodes) for each in await made(api)]) == (3, [2, 1, 1])


@pytest.mark.parametrize(("holder", "sizes"), [("Cash sales", [2, 1]), ("John Smith", [3])])
async def test_an_accounts_guests_of_one_name_merge_only_at_one_address(api, holder, sizes):
    await set_account(api, name=holder)
    streets = ["1 Leeds Rd", "99 Dover Rd", "1, leeds rd"]
    given = [
        order(street, account="A", accountName="John Smith", accountAddress=street) for street in streets
    ]

    assert [len(each.lines.nodes) for each in await invoiced(api, *given, options=CONSOLIDATE)] == sizes


@pytest.mark.parametrize(("account", "field"), [("CASH", "accountName"), (None, "accountEmail")])
async def test_a_plug_in_cannot_merge_two_buyers(api, monkeypatch, account, field):
    def merge_all(work):
        result = Result()
        result.make([(line, line.quantity) for record in work.records for line in record.lines])
        return result

    await install(api, monkeypatch, merge_all, bulk=True)
    await api.convert(await api.save(*(order(n, account=account, **{field: f"{n}@x.example"}) for n in "AB")))

    assert [len(each.lines.nodes) for each in await made(api)] == [1, 1]


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ({}, {"paymentDays": 60}, 14),
        ({"paymentDays": 60}, {}, 14),
        ({"paymentDays": 7}, {}, 7),
        ({"dueAtMonthEnd": True}, {"paymentDays": 13}, 13),
    ],
)
async def test_the_companys_payment_days_count_among_the_terms(api, first, second, days):
    await set_company(api, paymentDays=14)
    given = order("SO-1", account="A", **first), order("SO-2", account="A", **second)

    (invoice,) = await invoiced(api, *given, options=CONSOLIDATE | {"documentDate": "2026-03-25"})

    assert (invoice.paymentDays, str(invoice.dueDate)) == (days, f"2026-04-{days - 6:02}")
