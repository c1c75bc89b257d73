"""Sales abroad that neither a category nor a VAT seller's rules explain."""

import pytest

from tests.imports.shops import imported, table
from tests.rates.selling import AMERICAN, FRENCH_BUSINESS, goods, outcome, rows, sale, seller, tax
from tests.support.builders import selection_input


@pytest.mark.parametrize(
    ("name", "destination", "country"),
    [("GB VAT", "GB", "GB"), ("VAT", "DE", "DE"), ("CA State Tax", "GB", "US"), ("DE State Tax", "US", "US")],
)
async def test_an_american_sellers_vat_is_the_destinations(api, name, destination, country):
    await seller(api, AMERICAN)
    given = sale(goods("100"), currency="USD", shipToCountry=destination, taxes=[tax("20", "20", name)])
    invoice = await outcome(api, given)
    assert (invoice.taxCountry, rows(invoice)) == (country, ["20% of 100.00 = 20.00"])
    assert [each.country for each in invoice.taxByRate] == [country]


async def test_the_import_and_the_preview_note_home_vat_that_a_sale_abroad_gets_by_default(api):
    await seller(api, taxesAtDestination=False)
    line = {"date": "2026-12-02", "currency": "EUR", "accountName": "Ada", "description": "Pot"}
    line |= {"quantity": 1, "unitPrice": 100}
    cases = {
        "export": {"shipToCountry": "US"},
        "business": FRENCH_BUSINESS,
        "home": {"accountCountry": "DE"},
        "consumer": {"accountCountry": "FR"},
        "rated": {"shipToCountry": "US", "taxPercent": 19},
        "category": {"shipToCountry": "US", "taxCategory": "EXPORT"},
    }
    report = await imported(api, table([line | {"number": name} | own for name, own in cases.items()]))
    assert [each.document for each in report.notes] == ["export", "business"]
    assert "such as INTRA_COMMUNITY" in report.notes[1].message

    selection = selection_input(allMatching={})
    notes = (await api.call("previewConversion", "notes { code message }", selection=selection)).notes
    noted = sorted(each.message.split()[0] for each in notes if each.code == "HOME_VAT_ABROAD")
    assert noted == ["business", "export"]
