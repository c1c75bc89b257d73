"""A German seller's orders: billed with rates that were never stated, begun, delivered, or still open."""

from recorder import dated

from tests.documents.steps import BILLING, DELIVERING
from tests.e_invoices.parties import BUYER, SELLER, download
from tests.invoicing.steps import CREDITING, charge, set_account, set_company
from tests.support.builders import ids, line, pick

USER = "taxing"


def _goods(price, item="POT", quantity=1, **fields):
    return line(quantity, item, price, stocked=False, **fields)


def _tax(amount, percent=None, name="VAT"):
    return {"name": name, "amount": amount, "percent": percent}


def _sale(number, *lines, **fields):
    buyer = {"accountName": "Buyer", "accountCountry": "DE"}
    return dated(number, *lines or [_goods(100, taxPercent="19")], **{"currency": "EUR"} | buyer | fields)


def _shop_orders(prefix):
    """One rate, two named rates, and two rates behind one amount."""
    return [
        _sale(
            f"{prefix}-ONE",
            _goods("9.99", quantity=2),
            pricesIncludeTax=True,
            prepaid=True,
            adjustments=[charge("4.90")],
            taxes=[_tax("3.98")],
            statedTotal="24.89",
        ),
        _sale(
            f"{prefix}-TWO",
            _goods(119),
            _goods(107, "TEA"),
            pricesIncludeTax=True,
            taxes=[_tax("19", "19", "MwSt 19%"), _tax("7", "7", "MwSt 7%")],
        ),
        _sale(f"{prefix}-MIXED", _goods(20), _goods(20, "TEA"), taxes=[_tax("5.20")]),
    ]


BILLED = [
    *_shop_orders("BILLED"),
    _sale("BILLED-USD", _goods("33.33", quantity=3, taxPercent="19"), currency="USD", exchangeRate="0.9137"),
    _sale("BILLED-NO-RATE", currency="USD"),
    _sale("BILLED-NO-ID", _goods(100), taxCategory="INTRA_COMMUNITY", accountTaxId="none"),
    _sale("BILLED-XML", **BUYER),
]
BEGUN = _shop_orders("BEGUN")
OPEN = [
    *_shop_orders("OPEN"),
    _sale("OPEN-EXPORT", _goods(100), accountCountry="US", taxes=[_tax("0")], statedTotal="100"),
    _sale("OPEN-CONSUMER", _goods(100), accountCountry="FR"),
    _sale("OPEN-NO-RATE", currency="USD"),
    _sale("OPEN-NO-ID", _goods(100), taxCategory="INTRA_COMMUNITY", accountTaxId="none"),
    _sale("OPEN-PUBLIC", account="CITY", buyerReference="PO-7"),
]
SAVED = [each | {"kind": "Invoice"} for each in _shop_orders("SAVED")]
DELETED = [
    each | {"kind": kind}
    for kind in ("SalesOrder", "Invoice")
    for each in (*_shop_orders("DELETED"), _sale("DELETED-ZERO", _goods(100), taxes=[_tax("0")]))
]
DELIVERED = [_sale(f"DELIVERED-{n}", account="SHOP", deliveryDate="2024-03-04") for n in (1, 2, 3)]


async def bill_and_begin(recorder, api):
    await set_company(api, **SELLER)
    await set_account(api, "CITY", buyerReference="991-03730-19")
    await api.save(*OPEN)
    await recorder.convert("billed", {"documentIds": ids(await api.save(*BILLED))}, USER)
    invoices = sorted(await api.documents(), key=lambda each: int(each.id))
    billed = {given["number"]: invoice for given, invoice in zip(BILLED, invoices, strict=True)}
    halves = [pick(each.lines.nodes[0], 1) for each in await api.save(*BEGUN)]
    await recorder.convert("begun", {"lines": halves}, USER)
    third = {"conversion": CREDITING, "lines": [pick(billed["BILLED-USD"].lines.nodes[0], 1)]}
    await recorder.convert("a third", third, USER, "2024-03-06")
    await _deliver(recorder, api)
    credited = {"conversion": CREDITING, "lines": [pick((await api.save(*SAVED))[1].lines.nodes[0])]}
    await recorder.convert("a saved invoice", credited, USER, "2024-03-06")
    for each in await api.save(*DELETED):
        await api.do("deleteDocument", documentId=each.id)

    recorder.facts["taxedAndDeleted"] = DELETED
    recorder.facts["taxedDocuments"] = [*BILLED, *BEGUN, *OPEN, *DELIVERED, *SAVED]
    file = (await download(api, billed["BILLED-XML"], "xrechnung.xml")).raise_for_status()
    recorder.facts["eInvoice"] = {"id": billed["BILLED-XML"].id, "text": file.text}


async def _deliver(recorder, api):
    """By way of pick lists. Two orders share their delivery note."""
    steps = ("picking", "SalesOrder", "PickList"), (DELIVERING, "PickList", "DeliveryNote")
    for key, source, target in (*steps, (BILLING, "DeliveryNote", "Invoice")):
        kinds = {"sourceKind": source, "targetKind": target}
        await api.define(key, **kinds, pendingQuantityField="pendingInvoiceQuantity", actionName="invoice")
    first, *others = await api.save(*DELIVERED)
    for name, records in (("alone", [first]), ("merged", others)):
        picking = {"conversion": "picking", "documentIds": ids(records), "options": {"consolidate": True}}
        await recorder.convert(f"pick {name}", picking, USER)
    await recorder.convert("deliver", {"conversion": DELIVERING, "allMatching": {}}, USER, "2024-03-08")
