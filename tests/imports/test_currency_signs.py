"""Amounts that name their currency."""

from decimal import Decimal

import pytest

from domain.exchange.imports.errors import UnreadableCell
from domain.exchange.imports.values.numbers import read_price
from tests.imports.shops import table

EBAY = {"Sales Record Number": "1", "Sale Date": "2026-12-02", "Item Title": "Pot", "Quantity": "1"}


@pytest.mark.parametrize("cell", ["EUR 21.10", "EUR21.10", "21.10 EUR", "21.10€", "US $21.10", "21.10 zł"])
def test_a_code_or_sign_may_stand_on_either_side(cell):
    assert read_price(cell, ".") == Decimal("21.10")
    assert {read_price(each, ".") for each in (f"-{cell}", f"({cell})")} == {Decimal("-21.10")}


@pytest.mark.parametrize("cell", ["PCS 21", "21 PCS", "EUR", "EUR 21 USD", "€€21", "EUR 1 2"])
def test_other_letters_are_refused(cell):
    with pytest.raises(UnreadableCell):
        read_price(cell, ".")


@pytest.mark.parametrize("mark", [".", ","])
def test_ebay_writes_a_code_with_each_amount(files, mark):
    amounts = {"Sold For": "EUR 21.10", "Shipping And Handling": "EUR 4.00", "Total Price": "EUR 25.10"}

    (order,) = files.priced(table([EBAY | {name: cell.replace(".", mark) for name, cell in amounts.items()}]))

    assert (order.currency, order.payable) == ("EUR", Decimal("25.10"))


@pytest.mark.parametrize(
    ("currency", "cell", "fits"),
    [
        *(("eur", cell, True) for cell in ("EUR 2", "2 €", "2")),
        *(("EUR", cell, False) for cell in ("USD 2", "£2", "$2")),
        *(("CAD", cell, True) for cell in ("$2", "C $2")),
        ("CAD", "US $2", False),
        ("MXN", "$2", True),
    ],
)
def test_an_amount_is_in_its_documents_currency(files, currency, cell, fits):
    head = "number,date,currency,item,quantity,unitPrice,shippingAmount\n"
    file = f"{head}A,2026-12-02,{currency},POT,1,1,\nA,,,PAN,1,{cell},{cell}\n"

    assert set(files.places(file)) == (set() if fits else {(3, "unitPrice", "A"), (3, "shippingAmount", "A")})


def test_a_contradiction_names_both_currencies(files):
    (entry,) = files.entries(table([EBAY | {"Sold For": "EUR 21.10", "Shipping And Handling": "GBP 4.00"}]))

    assert [each.message for each in entry.problems] == [
        '"GBP 4.00" is not in the document\'s currency, EUR.'
    ]


def test_a_fixed_amount_names_no_currency(files):
    refusal = files.refusal(
        "number,date,item,quantity\nA,2026-12-02,POT,1\n", constants={"unitPrice": "EUR 2"}
    )

    assert "names a currency" in refusal.faults[0].message
