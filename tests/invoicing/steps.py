"""Steps that the tests of whole invoices share."""

from decimal import Decimal

from tests.support.builders import COMPANY, INVOICING, pick, selection_input

CREDITING, CREDITING_RETURNS = "sales.invoice-to-credit-note", "sales.return-to-credit-note"

WHOLE = """id number status date dueDate netAmount taxAmount totalAmount roundingAmount dueAmount prepaid
    accountName accountAddress accountTaxId accountCountry accountEmail buyerReference paymentDays sellerName
    taxCategory taxExemptionReason companyTaxAmount sourceNumber sourceDate creditReason
    taxByRate { category name percent netAmount taxAmount }
    adjustments { type reason amount netAmount orderNumber }
    lines { nodes { id item quantity unitPrice netAmount taxPercent taxCategory
        orderNumber buyerReference } }"""


def allowance(amount=None, **fields):
    return {"type": "ALLOWANCE", "reason": "Coupon", "amount": amount, **fields}


def charge(amount=None, **fields):
    return {"type": "CHARGE", "reason": "Shipping", "amount": amount, **fields}


def decimals(*texts):
    return [Decimal(text) for text in texts]


async def made(api, kind="Invoice"):
    """Those that stand, whole."""
    found = (await api.call("documents", f"nodes {{ {WHOLE} }}", kind=kind)).nodes
    return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))


async def totals(api, kind="Invoice"):
    return [each.totalAmount for each in await made(api, kind)]


async def invoiced(api, *orders, **submitting):
    """The invoices so far, after converting these orders whole."""
    await api.convert(await api.stocked(*orders), **submitting)
    return await made(api)


async def bill(api, document, *quantities, conversion=INVOICING, **submitting):
    """One part: so much of each line in turn."""
    pairs = zip(document.lines.nodes, quantities, strict=False)
    return await api.convert(
        lines=[pick(each, n) for each, n in pairs if n], conversion=conversion, **submitting
    )


async def credit(api, invoice, *quantities, **options):
    if quantities:
        return await bill(api, invoice, *quantities, conversion=CREDITING, options=options)
    return await api.convert([invoice], conversion=CREDITING, options=options)


async def set_company(api, **fields):
    await api.do("saveCompany", input={"code": COMPANY, **fields})


async def set_account(api, code="A", **fields):
    await api.do("saveAccounts", accounts=[{"company": COMPANY, "code": code, **fields}])


async def previewed(api, records=(), **fields):
    listed = (
        "token records value { amount } total { amount } rejectedRecords { code message } notes { message }"
    )
    return await api.call("previewConversion", listed, selection=selection_input(records, **fields))
