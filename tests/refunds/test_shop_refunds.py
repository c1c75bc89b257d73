"""An import saves a return for what a shop has refunded or cancelled, and never twice."""

import asyncio
import csv
from decimal import Decimal

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, set_up, table
from tests.imports.uploading import PLACE, counts, upload
from tests.invoicing.steps import CREDITING_RETURNS, bill, credit
from tests.rates.selling import AMERICAN, item_rates
from tests.refunds.shop_books import (
    by_rate,
    convert_all,
    credit_by_hand,
    credit_notes,
    every,
    kept,
    money_back,
    returns,
)
from tests.support.builders import INVOICING

CANCELLED = {"Cancelled at": "2026-11-09 10:00:00 +0100"}
UNREFUNDED_CUPS = case("woo-part-refund.csv", "11.90", "0", "cup,2", "cup,3")


def shopify(refunded="0.00", cells=(), *, lines=(("STOOL", 4, "30.00", 19),), shipping="0"):
    """An order, by default of 120.00. A line has an item, a quantity, a price and a rate."""
    parts = [(quantity * Decimal(price), rate) for _, quantity, price, rate in lines]
    parts.append((Decimal(shipping), 19))
    total, rates = sum(amount for amount, _ in parts), sorted({rate for _, rate in parts})
    taxes = [round(sum(x for x, own in parts if own == rate) * rate / (100 + rate), 2) for rate in rates]
    status = {0: "paid", total: "refunded"}.get(Decimal(refunded), "partially_refunded")
    head = {
        "Financial Status": status,
        "Currency": "EUR",
        "Billing Name": "Jon Berg",
        "Billing Country": "DE",
    }
    head |= {"Shipping": shipping, "Taxes": sum(taxes), "Total": total, "Refunded Amount": refunded}
    for n, (rate, tax) in enumerate(zip(rates, taxes, strict=True), 1):
        head |= {f"Tax {n} Name": f"MwSt {rate}%", f"Tax {n} Value": tax}
    rows = [
        {"Name": "#6", "Created at": "2026-11-02 10:00:00 +0100", "Lineitem sku": item}
        | {"Lineitem quantity": quantity, "Lineitem price": price}
        for item, quantity, price, _ in lines
    ]
    return table([rows[0] | head | {"Cancelled at": "", "Outstanding Balance": "0"} | dict(cells), *rows[1:]])


def two_rates(refunded):
    return shopify(refunded, lines=[("POT", 2, "59.50", 19), ("TEA", 4, "26.75", 7)], shipping="5.95")


def saved(report):
    return [(each.number, each["amount"]) for each in report.refunds]


async def states(api):
    return {number: each.status for number, each in (await returns(api)).items()}


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


async def test_exports_one_after_another(api):
    made = []
    for refunded in ("0.00", "60.00", "60.00", "0.00", "120.00"):
        await imported(api, shopify(refunded))
        made.append((await credit_notes(api))[sum(map(len, made)) :])

    assert made == [[], ["60.00"], [], [], ["60.00"]]
    assert [(each.prepaid, each.dueAmount) for each in await every(api, "CreditNote")] == [(True, 0)] * 2


async def test_shopifys_refunds_after_billing(api):
    await billed(api, case("shopify-refund-1.csv"))

    report = await imported(api, case("shopify-refund-2.csv"))

    assert (saved(report), report.refundCount) == ([("#5-R1", "119.00"), ("#6-R1", "59.50")], 2)
    assert report.refunds[1].message == "The return #6-R1 is for its refund of 59.50 EUR."
    assert (report.notes, await every(api, "CreditNote")) == ([], [])
    assert await credit_notes(api) == ["119.00", "59.50"]


async def test_shopifys_refunds_before_billing(api):
    report = await imported(api, case("shopify-refund-2.csv"))
    await convert_all(api, CREDITING_RETURNS)
    assert (saved(report), await every(api, "CreditNote")) == ([("#6-R1", "59.50")], [])

    await imported(api, case("shopify-refund-1.csv"))

    assert await kept(api) == {"#6": "59.50"}


@pytest.mark.parametrize("first", [None, "imported", "billed"])
async def test_woocommerce_bills_what_was_kept_or_the_whole_with_a_return(api, first):
    if first:
        await {"imported": imported, "billed": billed}[first](api, UNREFUNDED_CUPS)

    await imported(api, *[case("woo-part-refund.csv")] * 2)

    assert (await credit_notes(api), await kept(api)) == (["11.90"] * (first == "billed"), {"603": "23.80"})


@pytest.mark.parametrize("convert", [imported, billed])
async def test_woocommerce_refunds_money_after_units(api, convert):
    await convert(api, case("woo-part-refund.csv"))

    report = await imported(api, case("woo-part-refund.csv", "11.90", "15.00"))

    assert (report.holds, saved(report), await kept(api)) == ([], [("603-R1", "3.10")], {"603": "20.70"})


async def test_a_waiting_return_goes_when_woocommerce_takes_its_units_off_the_order(api):
    await imported(api, case("woo-part-refund.csv", "11.90", "5.00", "cup,2", "cup,3"))
    await imported(api, case("woo-part-refund.csv"))
    assert (await states(api), await kept(api)) == ({"603-R1": "CANCELLED"}, {"603": "23.80"})


async def test_woocommerces_date_is_that_of_the_first_return_alone(api):
    await billed(api, UNREFUNDED_CUPS)
    dated = {"Date of first refund": "2026-12-05 10:00"}
    more = {"Order Refund Amount": "23.80", "Quantity (- Refund)": "1"}

    await imported(api, changed("woo-part-refund.csv", dated), changed("woo-part-refund.csv", dated | more))

    (today,) = {each.date for each in await every(api, "Invoice")}
    first, second = (each.date for each in (await returns(api)).values())
    assert (first, second >= today) == ("2026-12-05", True)


async def test_without_a_total_nothing_tells_whether_woocommerce_left_the_units_out(api):
    report = await imported(api, case("woo-part-refund.csv"), query=[("map", "statedTotal=")])
    assert (report.refunds[0].status, "has no total" in report.refunds[0].message) == ("ON_HOLD", True)


@pytest.mark.parametrize("convert", [imported, billed])
@pytest.mark.parametrize(
    ("refunded", "rates"),
    [
        ("59.50", {"19": ("50.00", "9.50")}),
        ("53.50", {"7": ("50.00", "3.50")}),
        ("32.70", {"7": ("25.00", "1.75"), "19": ("5.00", "0.95")}),
        ("5.95", {"19": ("5.00", "0.95")}),
        ("46.39", {"7": ("20.00", "1.40"), "19": ("21.00", "3.99")}),
    ],
)
async def test_a_refund_takes_the_rates_of_what_it_equals_or_is_shared(api, convert, refunded, rates):
    await convert(api, two_rates("0"))

    (told,) = (await imported(api, two_rates(refunded))).refunds

    assert await credit_notes(api) == [refunded]
    assert by_rate(*await every(api, "CreditNote")) == rates
    assert ("shared among the order's tax rates" in told.message) == (refunded == "46.39")


async def test_a_refund_that_two_items_could_be_is_shared(api):
    await item_rates(api, POT="19", TEA="7")
    lines = [("POT", 1, "50.00", 19), ("TEA", 1, "50.00", 7)]
    report = await imported(api, shopify("50.00", lines=lines))
    assert "shared" in report.refunds[0].message


async def test_net_prices_take_their_rates_from_the_invoice(api):
    await item_rates(api, TEA="7")
    await billed(api, case("woo-two-rates.csv"))
    refund = {"Order Refund Amount": "21.40"}
    (tea,) = [n for n, row in enumerate(case("woo-two-rates.csv").splitlines()[1:]) if "TEA" in row]
    rows = [refund | ({"Quantity (- Refund)": "0"} if n == tea else {}) for n in range(2)]

    await imported(api, changed("woo-two-rates.csv", *rows))

    assert await credit_notes(api) == ["21.40"]
    assert by_rate(*await every(api, "CreditNote")) == {"7": ("20.00", "1.40")}


async def test_untaxed_shipping_beside_sales_taxes_is_refunded_untaxed(api):
    await set_up(api, AMERICAN, taxId=None, defaultTaxPercent=None)
    cells = {"Currency": "USD", "Billing Country": "US", "Taxes": "9.60", "Total": "139.60"}
    cells |= {"Tax 1 Name": "State Tax 6%", "Tax 1 Value": "7.20", "Tax 2 Name": "City Tax 2%"}

    await imported(api, shopify("42.40", cells | {"Tax 2 Value": "2.40"}, shipping="10.00"))

    assert await credit_notes(api) == ["42.40"]
    assert by_rate(*await every(api, "CreditNote")) == {
        "6": ("30.00", "1.80"),
        "2": ("30.00", "0.60"),
        "0": ("10.00", "0.00"),
    }


@pytest.mark.parametrize(
    ("refunded", "cells", "expected"),
    [
        ("0", CANCELLED, [("120.00", False)]),
        ("0", {"Financial Status": "voided"}, [("120.00", False)]),
        ("120.00", CANCELLED, [("120.00", True)]),
        ("100.00", CANCELLED, [("100.00", True), ("20.00", False)]),
        ("119.50", {"Financial Status": "refunded"}, [("119.50", True), ("0.50", False)]),
        ("120.50", {"Financial Status": "partially_refunded"}, [("120.00", True)]),
    ],
)
async def test_a_billed_order_that_ends_is_credited_in_full(api, refunded, cells, expected):
    await billed(api, shopify())

    await imported(api, *[shopify(refunded, cells)] * 2)

    assert await kept(api) == {"#6": "0.00"}
    assert [(each["totalAmount"], each.prepaid) for each in await every(api, "CreditNote")] == expected


AMAZON = "amazon-picked-up.tsv"
ETSY = {
    "Sale Date": "12/02/26",
    "Order ID": "9",
    "Number of Items": 1,
    "Order Value": 119,
    "Order Total": 119,
}


@pytest.mark.parametrize(
    ("before", "after", "prepaid"),
    [
        (UNREFUNDED_CUPS, UNREFUNDED_CUPS.replace("Completed", "Cancelled"), False),
        (UNREFUNDED_CUPS, UNREFUNDED_CUPS.replace("Completed", "Refunded"), True),
        (UNREFUNDED_CUPS, case("woo-part-refund.csv", "11.90", "35.70", "cup,2", "cup,0"), True),
        (
            case(AMAZON),
            changed(AMAZON, {"order-status": "Cancelled", "item-price": "", "quantity": "0"}),
            False,
        ),
        (table([ETSY | {"Status": "Completed"}]), table([ETSY | {"Status": "Refunded"}]), True),
        (table([ETSY | {"Status": "Completed"}]), table([ETSY | {"Status": "Canceled"}]), False),
        (case("odoo-free-order.csv"), case("odoo-free-order.csv", "Sales Order", "Cancelled"), False),
    ],
)
async def test_every_shop_that_tells_of_it(api, before, after, prepaid):
    await set_up(api, {"country": "US", "currency": "USD"}, taxId=None, defaultTaxPercent="0")
    assert await billed(api, before)

    await imported(api, after, after, before)

    assert set((await kept(api)).values()) == {"0.00"}
    assert [each.prepaid for each in await every(api, "CreditNote")] == [prepaid]


async def test_a_refund_that_follows_the_cancellation_makes_the_waiting_return_prepaid(api):
    await billed(api, shopify())

    await imported(api, shopify("0", CANCELLED), shopify("120.00", CANCELLED), shopify("0", CANCELLED))

    assert await states(api) == {"#6-R1": "CANCELLED", "#6-R2": "CONFIRMED"}
    assert (await credit_notes(api), (await returns(api))["#6-R2"].prepaid) == (["120.00"], True)


async def test_a_persons_hold_passes_to_the_return_that_takes_the_place_of_theirs(api):
    await billed(api, shopify())
    await imported(api, shopify("0", CANCELLED))
    await api.do("holdDocuments", documentIds=[(await returns(api))["#6-R1"].id])
    await imported(api, shopify("120.00", CANCELLED))
    assert await states(api) == {"#6-R1": "CANCELLED", "#6-R2": "ON_HOLD"}


async def test_an_order_refunded_in_full_before_it_is_billed_loses_its_return(api):
    report = await imported(api, shopify("60.00"), shopify("120.00"))

    assert report.notes[0].message == "Its waiting return #6-R1 is cancelled, since none of it is billed."
    assert (report.importId, await states(api), await kept(api)) == (None, {"#6-R1": "CANCELLED"}, {})


async def test_a_deleted_order_loses_its_return(api):
    await imported(api, shopify("60.00"))
    await api.do("deleteDocument", documentId=(await orders(api))["#6"].id)
    await imported(api, shopify("60.00"))
    assert await states(api) == {"#6-R1": "CANCELLED"}


async def test_an_order_that_was_invoiced_elsewhere_gets_none(api):
    assert (await imported(api, shopify("60.00"), query=[("set", "invoicedElsewhere=yes")])).refunds == []


async def test_a_partly_billed_order_has_its_refund_credited_with_the_rest(api):
    await imported(api, shopify("90.00"))
    await bill(api, (await orders(api))["#6"], 1)
    await convert_all(api, CREDITING_RETURNS)

    assert await kept(api) == {"#6": "30.00"}


async def test_a_partly_billed_order_that_ends_is_credited_for_that_part(api):
    await imported(api, shopify("90.00"))
    await bill(api, (await orders(api))["#6"], 1)

    report = await imported(api, shopify("120.00"))

    assert (saved(report), await kept(api)) == ([("#6-R2", "30.00")], {"#6": "0.00"})


async def test_an_item_that_shopify_adds_is_billed_and_one_that_it_removes_is_refunded(api):
    await billed(api, shopify())
    more = [("STOOL", 4, "30.00", 19), ("CUP", 1, "11.90", 19)]
    assert (await imported(api, shopify(lines=more))).holds == []
    assert await kept(api) == {"#6": "131.90"}

    removed = await imported(api, shopify("0", {"Outstanding Balance": "-30.00"}, lines=more))
    refunded = await imported(api, shopify("30.00", lines=more))

    assert (removed.holdCount, refunded.holdCount, await kept(api)) == (1, 0, {"#6": "101.90"})


async def test_another_price_for_what_is_billed_holds_the_order_until_the_shop_takes_it_back(api):
    def woo(*replacements, **cells):
        return table([next(csv.DictReader(case("woo-paid.csv", *replacements).splitlines())) | cells])

    cheaper = "11.90,1.90", "5.95,0.95", "cup,1,10", "cup,1,5"
    await billed(api, woo())

    for file in (woo(*cheaper), woo(*cheaper, **{"Completed Date": "2026-12-09"})):
        (hold,) = (await imported(api, file)).holds
        assert "would now come to 5.95 EUR less" in hold.message == (await orders(api))["601"].holdReason

    assert ((await imported(api, woo())).holds, await kept(api)) == ([], {"601": "11.90"})


@pytest.mark.parametrize("step", [1, -1])
async def test_an_order_that_was_refunded_in_full_may_gain_an_item(api, step):
    await billed(api, shopify())
    exports = [
        shopify("120.00"),
        shopify("120.00", lines=[("STOOL", 4, "30.00", 19), ("CUP", 1, "11.90", 19)]),
    ]

    await imported(api, *exports[::step])

    assert await kept(api) == {"#6": "11.90"}


async def test_a_refund_keeps_the_lines_that_a_person_has_edited(api):
    await imported(api, shopify())
    edit = "number,date,currency,item,quantity,unitPrice\n#6,2026-11-02,EUR,CHAIR,4,30\n"
    await imported(api, edit, shopify("30.00"))
    assert (await orders(api))["#6"].lines.nodes[0].item == "CHAIR"


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("units", [1, 2])
async def test_a_credit_by_hand_counts_until_it_is_voided(api, is_first, units):
    (invoice,) = (await billed(api, shopify())).values()
    await imported(api, shopify("0" if is_first else "60.00"))
    await credit(api, invoice, units)
    await imported(api, shopify("60.00"))
    assert await kept(api) == {"#6": "60.00"}

    await api.do("voidDocuments", documentIds=[(await every(api, "CreditNote"))[0].id])
    await imported(api, shopify("60.00"), shopify("60.00"))

    assert await kept(api) == {"#6": "60.00"}


async def test_a_credit_by_hand_and_the_return_that_it_covers_count_once(api):
    await billed(api, shopify("60.00"))
    await credit_by_hand(api, "#6", "60.00")
    await imported(api, shopify("90.00"))
    assert await kept(api) == {"#6": "30.00"}


@pytest.mark.parametrize("named", ["#6", "INV-000001"])
async def test_a_return_that_someone_has_saved_counts_and_keeps_its_number(api, named):
    await billed(api, shopify())
    await api.save(money_back(named, "25.00", number="#6-R1"))

    report = await imported(api, shopify("60.00"))

    assert (saved(report), await credit_notes(api)) == ([("#6-R2", "35.00")], ["25.00", "35.00"])


async def test_a_credit_that_rebills_does_not_count(api):
    (invoice,) = (await billed(api, shopify())).values()
    await credit(api, invoice, 2, rebill=True)
    await imported(api, shopify("60.00"))
    assert await kept(api) == {"#6": "60.00"}


async def test_a_refund_is_not_credited_again_after_a_correction(api):
    (invoice,) = (await billed(api, shopify("60.00"))).values()
    await convert_all(api)
    await credit(api, invoice, rebill=True)

    for _ in range(2):
        assert ((await imported(api, shopify("60.00"))).refunds, await kept(api)) == ([], {"#6": "60.00"})


async def test_returns_may_be_converted_in_any_order(api):
    await billed(api, shopify("30.00"))
    await imported(api, shopify("90.00"))
    await api.convert([(await returns(api))["#6-R2"]], conversion=CREDITING_RETURNS)
    assert await credit_notes(api) == ["60.00", "30.00"]


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("way", ["delete", "cancel", "lower"])
async def test_a_return_that_a_person_has_ruled_out_does_not_come_back(api, way, by_hand):
    await billed(api, shopify("60.00"))
    own = (await returns(api))["#6-R1"]
    if way == "lower":
        await api.save(money_back("#6", "0.01", number=own.number))
    elif way == "delete":
        await api.do("deleteDocument", documentId=own.id)
    else:
        await api.do("cancelDocuments", documentIds=[own.id])
    if by_hand:
        await credit_by_hand(api, "#6", "59.99")

    reports = [await imported(api, shopify(refunded)) for refunded in ("60.00", "70.00")]
    await convert_all(api)

    assert [saved(each) for each in reports] == [[], [("#6-R2", "10.00")]]
    assert (await imported(api, shopify("70.00"))).refunds == []


async def test_an_edited_return_still_gives_way_to_a_credit_by_hand(api):
    await billed(api, shopify("60.00"))
    await api.save(money_back("#6", "60.00", number="#6-R1"))
    await credit_by_hand(api, "#6", "50.00")
    assert await credit_notes(api) == ["50.00", "10.00"]


async def test_a_cancelled_order_whose_return_is_deleted_names_its_invoice(api):
    await billed(api, shopify())
    await imported(api, shopify("0", CANCELLED))
    await api.do("deleteDocument", documentId=(await returns(api))["#6-R1"].id)

    report = await imported(api, shopify("0", CANCELLED))

    assert (report.refunds, "INV-000001 still stands" in report.notes[0].message) == ([], True)


async def test_a_cancellation_that_the_shop_takes_back(api):
    def woo(status, day):
        return changed("woo-paid.csv", {"Order Status": status, "Modification Date": f"2026-12-{day} 10:00"})

    await billed(api, woo("Completed", 10))
    await imported(api, woo("Cancelled", 11), woo("Completed", 12))
    assert await credit_notes(api) == []

    await imported(api, woo("Cancelled", 13))
    await convert_all(api)
    *_, note = (await imported(api, woo("Completed", 14))).notes
    assert note.message == "11.90 EUR of it is credited, though its shop has now given back only 0.00."


async def test_numbers_keep_the_prefix_and_fit_the_limit(api):
    long = [shopify("60.00", {"Name": "9" * 97 + end}) for end in "12"]
    both = long[0] + long[1].split("\n", 1)[1]

    short = await imported(api, shopify("60.00"), query=[("numberPrefix", "DE")])
    cut = await imported(api, both, query=[("numberPrefix", "DE")])

    assert saved(short) == [("DE#6-R1", "60.00")]
    assert [each.number for each in cut.refunds] == [f"DE{'9' * 95}-R{n}" for n in (1, 2)]


@pytest.mark.parametrize("is_stored", [False, True])
async def test_imports_at_once_save_one_return(api, site, is_stored):
    if is_stored:
        await billed(api, shopify())
    # A tenant's small and large files are imported side by side.
    files = shopify("60.00"), shopify("60.00") + "\n" * 300_000

    reports = await asyncio.gather(*(imported(api, file) for file in files * 2))

    assert (sum(each.refundCount for each in reports), await kept(api)) == (1, {"#6": "60.00"})


async def test_a_check_reports_what_it_would_save_and_a_refused_file_saves_nothing(api):
    checked = await imported(api, shopify("60.00"), query=[("dryRun", "true")])
    faulty = shopify("60.00") + shopify("0", {"Name": "#7", "Lineitem price": "x"}).split("\n", 1)[1]
    status, refused = await upload(api, faulty, constants=PLACE)

    assert (saved(checked), counts(checked), checked.importId) == (
        [("#6-R1", "60.00")],
        (1, 1, 0, 0, 0),
        None,
    )
    assert (status, refused.refunds, refused.refundCount, refused.importId) == (422, [], 0, None)
    assert (await returns(api), saved(await imported(api, shopify("60.00")))) == ({}, saved(checked))


async def test_a_key_that_may_not_save_returns_is_told_and_the_next_import_saves_it(api, site):
    limited = await site.user(api, conversions=[INVOICING])

    report = await imported(limited, shopify("60.00"))

    assert (report.refunds, report.ignored[0].code) == ([], "FORBIDDEN")
    assert report.ignored[0].message.startswith("Its return of 60.00 EUR is not saved.")
    assert saved(await imported(api, shopify("60.00"))) == [("#6-R1", "60.00")]


async def test_the_import_id_finds_one_files_returns(api):
    async def found(report):
        where = [{"field": "importId", "operator": "IN", "values": [report.importId]}]
        page = await api.call("documents", "nodes { number }", kind="SalesReturn", filter={"where": where})
        return [each.number for each in page.nodes], where

    plain = "number,date,currency,item,quantity,unitPrice\nC1,2026-12-02,EUR,POT,-1,10\n"
    await billed(api, case("shopify-refund-1.csv"))
    signed, other = await imported(api, plain), await imported(api, shopify("60.00", {"Name": "#7"}))
    again = await imported(api, *[case("shopify-refund-2.csv")] * 2)

    assert [(await found(each))[0] for each in (signed, other)] == [["C1"], ["#7-R1"]]
    await convert_all(api, CREDITING_RETURNS, where=(await found(again))[1])
    assert [each.sourceNumber for each in await every(api, "CreditNote")] == ["#5-R1", "#6-R1"]
