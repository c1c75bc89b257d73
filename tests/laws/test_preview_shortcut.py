"""A preview that counts saved amounts shows exactly what one shows that composes every record."""

from random import Random

import pytest

from domain.batches.submit import preview, preview_shortcut
from tests.batches.steps import after, schedule
from tests.documents.steps import elsewhere
from tests.invoicing.steps import set_company
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.support.builders import COMPANY, INVOICING, RECEIVING, ids, line, order, orders, pick

FAULT = "{ code message path documentId lineId }"
EVERYTHING = f"""records lines documents quantity documentDate
    value {{ currency amount }} total {{ currency amount }}
    unavailableLines {FAULT} shortOfStock {FAULT} beyondStock {FAULT} rejectedRecords {FAULT} notes {FAULT}"""

COMPANIES = [
    {"name": None, "taxId": None, "defaultTaxPercent": None},
    {"name": "Acme", "taxId": "DE123456789"},
    {"defaultTaxPercent": "7.7"},
    {"taxId": None},
    {"invoiceFormat": "FACTUR_X"},
    {"invoiceFormat": "PDF", "closedThrough": "2026-03-31"},
]


@pytest.fixture
def loaded(monkeypatch):
    """The ids of the records that previews have loaded."""
    seen, load = [], preview.load_sources

    def noting(session, reach, conversion, record_ids):
        seen.extend(record_ids)
        return load(session, reach, conversion, record_ids)

    monkeypatch.setattr(preview, "load_sources", noting)
    return seen


async def awkward_orders(api, random):
    given = [some_order(random, f"R-{n}", some_terms(random, n)) for n in range(40)]
    await set_up_parties(api, given)
    accounts = [{"code": "NAMELESS"}, {"code": "NAMED", "name": "Kontor"}]
    accounts += [{"code": "PEPPOL", "invoiceFormat": "PEPPOL"}, {"code": "EXEMPT", "taxCategory": "EXEMPT"}]
    await api.do("saveAccounts", accounts=[{"company": COMPANY} | each for each in accounts])
    rated, unrated = line(3, price="0.335", taxPercent="19"), line(3, price="1.115")
    allowance = {"type": "ALLOWANCE", "reason": "Deal", "amount": "2"}
    for n, lines in enumerate([[rated], [unrated, unrated], [rated, unrated], [rated | {"item": "RARE"}]]):
        varieties = [
            *({"account": each["code"]} for each in accounts),
            {"account": "NAMED", "accountCity": "Kiel"},
            {"accountName": "Kontor"},
            {"pricesIncludeTax": True},
            {"adjustments": [allowance]},
            {"adjustments": [allowance | {"taxCategory": "STANDARD", "amount": "0.1"}]},
            {"taxCategory": "REVERSE_CHARGE"},
            {"currency": "JPY", "date": "2026-01-01"},
            {"date": "2026-05-01"},
            {"status": "ON_HOLD"},
            {"kind": "PurchaseOrder"},
        ]
        given += [order(f"V-{n}-{m}", *lines, **fields) for m, fields in enumerate(varieties)]
    given.append(order("ELSEWHERE", rated | {"convertedElsewhere": elsewhere(1)}))
    await api.stock(TEA=10**6, RARE=20)
    held, billed, freed, *rest = await api.save(*orders(3, lines=2, accountName="Kontor"), *given)
    await schedule(api, lines=[pick(held.lines.nodes[0], 1)])
    await api.convert(lines=[pick(billed.lines.nodes[0], 1)])
    await after(api, "cancelBatch", await api.submit([freed]))
    return [held, billed, freed, *rest]


async def test_the_shortcut_changes_nothing_that_a_preview_shows(api, monkeypatch):
    saved = await awkward_orders(api, Random(1))
    selections = [
        {
            "conversion": INVOICING,
            "documentIds": [*ids(saved), "0"],
            "options": {"documentDate": "2026-03-31"},
        },
        {"conversion": INVOICING, "allMatching": {}, "excludeDocumentIds": ids(saved[5:7])},
        {"conversion": RECEIVING, "allMatching": {}},
    ]

    for company in COMPANIES:
        await set_company(api, **company)
        for selection in selections:
            shown = await api.call("previewConversion", EVERYTHING, selection=selection)
            with monkeypatch.context() as patch:
                patch.setattr(preview_shortcut, "_is_open", lambda *_: False)
                assert shown == await api.call("previewConversion", EVERYTHING, selection=selection), company


async def test_only_the_records_in_doubt_are_loaded(api, loaded):
    await set_company(api, name="Acme", defaultTaxPercent="20")
    await api.stock(TEA=10**6)
    named = {"accountName": "Kontor"}
    short, discounted, nameless, *_ = await api.save(
        order("SHORT", line(item="RARE"), **named),
        order("DISCOUNTED", line(), line(1, "OFF", -1), **named),
        order("NAMELESS", line(taxPercent="5")),
        *orders(5, **named),
    )
    selection = {"conversion": INVOICING, "allMatching": {}}

    shown = await api.call("previewConversion", "total { amount } notes { documentId }", selection=selection)

    assert (str(shown.total[0].amount), shown.notes) == ("187.80", [{"documentId": nameless.id}])
    assert list(map(str, loaded)) == ids([short, discounted, nameless])
