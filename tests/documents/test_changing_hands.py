"""What may become of an order and its credit note when the order is for someone else."""

import pytest

from tests.invoicing.steps import credit, invoiced, made, set_account
from tests.support.builders import codes, order


@pytest.mark.parametrize(
    ("first", "later", "errors"),
    [
        ("Ann", "Bob", ["DOCUMENT_LOCKED"]),
        ("Ann", None, ["DOCUMENT_LOCKED"]),
        (None, "Bob", ["DOCUMENT_LOCKED"]),
        ("Ann", "ANN", []),
        (None, None, []),
    ],
)
async def test_a_rebilling_credit_stands_once_its_order_names_another(api, first, later, errors):
    await set_account(api, name="Cash sales")
    (invoice,) = await invoiced(api, order("SO-1", account="A", accountName=first))
    await credit(api, invoice, rebill=True)
    await set_account(api, name="Till")
    await api.save(order("SO-1", account="A", accountName=later))

    (note,) = await made(api, "CreditNote")

    assert codes((await api.call("voidDocuments", documentIds=[note.id])).errors) == errors


async def test_a_locked_account_names_the_way_on(api):
    (invoice,) = await invoiced(api, order("SO-1", account="A"))

    (error,) = (await api.call("saveDocuments", documents=[order("SO-1", account="B")])).errors
    assert "credit that with rebill" in error.message

    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", account="B"))
