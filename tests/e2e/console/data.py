"""Orders for the console's tests, which open on today."""

import datetime as dt

from tests.support.builders import order

SOUTH = {"branch": "SOUTH"}
# Markup wherever a user can write, and a word too long for a phone.
AWKWARD = "<img src=x onerror=alert(1)> & Sons " + "W" * 40
ORDERS_CSV = """\
Order no,date,accountName,item,Qty,unitPrice
SO-501,{day},Orchard Deli,TEA,4,2.50
SO-501,{day},Orchard Deli,RICE,6,1.20
SO-502,{day},Lantern Hotel,TEA,plenty,2.50
"""


def days_ago(days):
    return (dt.datetime.now(dt.UTC).date() - dt.timedelta(days)).isoformat()


def fresh(number, *lines, **fields):
    return order(number, *lines, **{"date": days_ago(0), **fields})


def fresh_orders(count, *lines, first=1, **fields):
    return [fresh(f"SO-{n}", *lines, **fields) for n in range(first, first + count)]


async def upload_and_map(console):
    """A file whose second order has a faulty quantity."""
    await console.upload(ORDERS_CSV.format(day=days_ago(0)))
    await console.field("Column for Number").select_option("Order no")
    await console.field("Column for Quantity").select_option("Qty")
    await place_rows(console)


async def place_rows(console):
    for name, value in {"Company": "ACME", "Branch": "NORTH", "Currency": "GBP"}.items():
        await console.field(f"Fixed value for {name}").fill(value)
