"""What each shop says is paid."""

import pytest

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.payments import read_payment
from tests.imports.shops import changed, imported, orders, set_up, sums
from tests.imports.uploading import PLACE, upload
from tests.support.builders import ONLY_NORTH

ON_ACCOUNT = ("payment", "Auf Ziel=UNPAID")


def woo(number, method, **cells):
    return changed("woo-paid.csv", {"Order Number": number, "Payment Method Title": method} | cells)


async def question(api, file, *query):
    status, body = await upload(api, file, *query, constants=PLACE)
    asked = body.errors[0].extensions
    assert (status, asked.option, asked.choices) == (400, "payment", ["PREPAID", "UNPAID"])
    return asked.about


def test_only_a_whole_title_is_known():
    paid = [
        "Credit Card (Stripe)",
        "Credit / Debit Card",
        "PayPal",
        "Visa ending in 4242",
        "Vorkasse",
        "bacs",
    ]
    unpaid = ["Cash on delivery", "cod", "Pay by invoice", "Kauf auf Rechnung", "Nachnahme"]
    assert ({*map(read_payment, paid)}, {*map(read_payment, unpaid)}) == ({"PREPAID"}, {"UNPAID"})
    for title in ("Card on delivery", "Klarna invoice", "Cash", "Other", "42"):
        with pytest.raises(UnreadableCell):
            read_payment(title)


@pytest.mark.parametrize(
    ("file", "constants", "is_prepaid"),
    [
        (woo(1, "Cash on delivery"), {}, False),
        (woo(1, ""), {}, True),
        (woo(1, "PayPal", **{"Order Status": "On hold"}), {}, False),
        (woo(1, "Auf Ziel", **{"Paid Date": "2026-12-02"}), {}, True),
        (woo(1, "PayPal", **{"Paid Date": ""}), {}, False),
        (woo(1, "Auf Ziel"), {"prepaid": "no"}, False),
        (woo(1, "PayPal", **{"Payment Method": "some_gateway"}), {}, True),
    ],
    ids=["on delivery", "no method", "on hold", "paid date", "empty paid date", "fixed", "title and id"],
)
def test_woocommerces_method_decides_only_where_nothing_else_does(files, file, constants, is_prepaid):
    assert [each.prepaid for each in files.documents(file, constants=constants)] == [is_prepaid]


async def test_an_unknown_method_is_asked_once_and_can_be_answered_anew_or_forgotten(api):
    await set_up(api)
    assert await question(api, woo(1, "Auf Ziel")) == ["Auf Ziel"]
    await imported(api, woo(1, "Auf Ziel"), query=[ON_ACCOUNT, ("dryRun", "true")])
    assert await question(api, woo(1, "Auf Ziel")) == ["Auf Ziel"]

    await imported(api, woo(1, "Auf Ziel"), query=[ON_ACCOUNT])
    await imported(api, woo(2, "Twint"), query=[("payment", "Twint=prepaid")])
    await imported(api, woo(3, "auf ziel", SKU2="more columns"), query=[("layout", "WooCommerce")])
    await imported(api, woo(4, "Twint"), query=[("payment", "Twint=UNPAID")])
    await imported(api, woo(5, "Twint"))
    assert sums(await orders(api), "prepaid") == {"1": False, "2": True, "3": False, "4": False, "5": False}

    await api.do("deleteImportLayout", name="WooCommerce")
    assert await question(api, woo(6, "Twint")) == ["Twint"]


async def test_a_saved_layout_keeps_its_own_answers(api):
    await set_up(api)
    await imported(api, woo(1, "PayPal"), query=[("saveLayout", "Berlin")])

    await imported(api, woo(2, "Auf Ziel"), query=[ON_ACCOUNT])

    assert (await imported(api, woo(3, "Auf Ziel"))).layout == "Berlin"
    assert await question(api, woo(4, "Auf Ziel"), ("layout", "WooCommerce")) == ["Auf Ziel"]


async def test_a_limited_key_answers_for_its_own_file_alone(api, site):
    await set_up(api, addBranches=["NORTH"])
    clerk = await site.user(api, scopes=ONLY_NORTH)

    report = await imported(clerk, woo(1, "Auf Ziel"), query=[ON_ACCOUNT])

    assert "a key that has no limits" in report.notes[-1].message
    assert await question(api, woo(2, "Auf Ziel")) == ["Auf Ziel"]


def test_a_wrong_answer_is_refused(files):
    assert "PREPAID, UNPAID" in str(files.refusal(woo(1, "Twint"), payments={"Twint": "maybe"}))


@pytest.mark.parametrize(
    ("status", "outstanding", "prepaid", "paid", "is_doubtful"),
    [
        ("partially_paid", "19.00", False, 100, False),
        ("partially_paid", "119.00", False, None, False),
        ("partially_paid", "", False, None, True),
        ("pending", "0.00", False, None, False),
        ("authorized", "119.00", True, None, False),
        ("paid", "1.19", True, None, False),
        ("paid", "1.20", True, None, True),
        ("partially_refunded", "-50.00", True, None, True),
    ],
)
def test_shopifys_balance(files, status, outstanding, prepaid, paid, is_doubtful):
    cells = {"Financial Status": status, "Outstanding Balance": outstanding}
    entry = files.entries(changed("shopify-part-paid.csv", cells))[0]
    assert (entry.value.prepaid, entry.value.paid_amount) == (prepaid, paid)
    assert bool(entry.export.doubts) == is_doubtful
