"""Two stages, from orders to delivery notes to invoices, and a schedule for the second."""

from tests.support.builders import order

DELIVERING, BILLING = "sales.order-to-delivery", "sales.delivery-to-invoice"


async def follow(api, key="billing", **fields):
    await api.do("saveSchedule", input={"key": key, "conversion": BILLING, "after": DELIVERING, **fields})


async def deliver(api, *numbers, options=None, **fields):
    """One batch, run to its end, for new orders of these numbers."""
    saved = await api.stocked(*(order(number, **fields) for number in numbers))
    return await api.convert(saved, conversion=DELIVERING, options=options)


async def billed(api, fields="orderNumber"):
    """Those fields of each invoice, in order. One field comes bare."""
    invoices = (await api.call("documents", f"nodes {{ {fields} }}", kind="Invoice", first=500)).nodes
    return sorted(tuple(each.values()) if len(each) > 1 else each[fields] for each in invoices)
