"""Places whose VAT is not that of their country."""

import pytest

from domain.basics.territories import is_in_the_eu, territory_of
from tests.rates.selling import FRENCH_BUSINESS, GERMAN, goods, outcome, rows, sale, seller, tax
from tests.rates.test_countries_and_zero import billed

BRITISH = {"country": "GB", "taxId": "GB980780684", "defaultTaxPercent": "20"}
OUTSIDE = "ES 35001|ES 38001|ES 51001|ES 52001|DE D-27498|DE 78266|IT 23041|IT 22061|FI AX-22100|GR 630 86"
OVERSEAS = "FR 97110|FR 97200|FR 97300|FR 97400|FR 97600|FR 98800"
INSIDE = "ES 28001|ES 07001|ES 3500|DE 27499|IT 23030|FI 20100|FR 98000|FR 20000|MC 98000|PT 9000-018"


def to(place, **fields):
    country, _, code = place.partition(" ")
    return sale(goods(120), shipToCountry=country, shipToPostalCode=code or None, **fields)


def told(invoice):
    return invoice.taxCategory or invoice.taxCountry, str(invoice.taxAmount)


@pytest.mark.parametrize(("places", "is_inside"), [(OUTSIDE, False), (OVERSEAS, False), (INSIDE, True)])
def test_a_postcode_tells_whether_a_place_has_the_eus_vat(places, is_inside):
    for place in places.split("|"):
        assert is_in_the_eu(territory_of(*place.split(" ", 1)), for_goods=True) == is_inside, place


async def test_an_eu_seller_exports_to_what_is_outside_the_area(api):
    await seller(api, taxesAtDestination=True)
    sold, untaxed = {"marketplace": "Amazon"}, {"statedTotal": "120"}
    in_tenerife = {"accountCountry": "ES", "accountPostalCode": "38001"}
    xi = {"accountTaxId": "XI980780684"}
    cases = {
        "Tenerife": (to("ES 38001", **sold), ("EXPORT", "0.00")),
        "Heligoland": (to("DE 27498", **sold), ("EXPORT", "0.00")),
        "a shop's": (to("ES 35001", **untaxed), ("EXPORT", "0.00")),
        "the buyer's address": (sale(goods(120), **in_tenerife, **sold), ("EXPORT", "0.00")),
        "not the buyer's": (to("ES 28001", **in_tenerife, **sold), ("ES", "20.83")),
        "Belfast": (to("GB bt1 1aa", **sold), ("GB", "20.00")),
        "Belfast, a download": (to("GB BT1 1AA", needsShipping=False, **untaxed), ("OUT_OF_SCOPE", "0.00")),
        "Belfast, a business": (to("GB BT1 1AA", **xi, **untaxed), ("INTRA_COMMUNITY", "0.00")),
        "its depot in Bath": (to("GB BA1 1AA", **xi, **untaxed), ("EXPORT", "0.00")),
    }

    made = await billed(api, {name: given for name, (given, _) in cases.items()})

    assert {name: told(each) for name, each in made.items()} == {name: x for name, (_, x) in cases.items()}


async def test_no_marketplace_collects_for_northern_ireland_or_heligoland(api):
    await seller(api)
    sold = {"marketplace": "Amazon", "taxes": [tax("22.80")]}

    made = await billed(api, {place: to(place, **sold) for place in ("GB BT1 1AA", "DE 27498")})

    assert [(row.country, row.collectedBy) for x in made.values() for row in x.taxByRate] == [
        ("DE", None)
    ] * 2


async def test_a_british_seller_exports_to_the_channel_islands(api):
    await seller(api, BRITISH)
    places = "GB JE2 3AA", "GB GY1 1AA", "GB IM1 1AA", "IM", "GB BT1 1AA"

    made = await billed(api, {place: to(place, marketplace="eBay") for place in places})

    assert [told(made[place]) for place in places] == [("EXPORT", "0.00")] * 2 + [("GB", "20.00")] * 3


async def test_a_sellers_own_territory_counts(api):
    await seller(api, BRITISH | {"taxId": "XI980780684"})
    supply = await outcome(api, sale(goods(120), statedTotal="120", **FRENCH_BUSINESS))
    await seller(api, GERMAN | {"country": "ES", "postalCode": "35001", "defaultTaxPercent": "7"})
    at_home = await outcome(api, to("ES 35002", number="SO-2"))

    assert (supply.taxCategory, rows(at_home)) == ("INTRA_COMMUNITY", ["7% of 120.00 = 8.40"])
