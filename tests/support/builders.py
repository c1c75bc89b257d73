"""Inputs with ordinary values for whatever a test does not care about."""

COMPANY = "ACME"
BRANCH = "NORTH"
INVOICING = "sales.order-to-invoice"
SCHEDULED_INVOICING = "sales.scheduled-invoice"
RECEIVING = "procurement.order-to-receipt"
PRINTING = "sales.print-invoice"
CONSOLIDATE = {"consolidate": True}
ONLY_NORTH, ONLY_SOUTH = ([{"company": COMPANY, "branch": branch}] for branch in (BRANCH, "SOUTH"))  # scopes


def line(quantity=10, item="TEA", price=2, **fields):
    return {"item": item, "quantity": str(quantity), "unitPrice": str(price), **fields}


def order(number, *lines, **fields):
    """A confirmed sales order, by default of one line. Lines are numbered by position."""
    return {
        "kind": "SalesOrder",
        "number": number,
        "company": COMPANY,
        "branch": BRANCH,
        "date": "2026-03-02",
        "currency": "GBP",
        "lines": [{"number": n, **each} for n, each in enumerate(lines or [line()], 1)],
        **fields,
    }


def orders(count, lines=1, **fields):
    return [order(f"SO-{n}", *[line()] * lines, **fields) for n in range(1, count + 1)]


def pick(source_line, quantity=None):
    return {"lineId": source_line.id, "quantity": None if quantity is None else str(quantity)}


def selection_input(records=(), conversion=INVOICING, **fields):
    return {"conversion": conversion, **({"documentIds": ids(records)} if records else {}), **fields}


def schedule_input(key="nightly", **fields):
    return {"key": key, "conversion": SCHEDULED_INVOICING, "cron": "0 6 * * *", **fields}


def condition(field, operator, *values):
    return {"field": field, "operator": operator, "values": list(values)}


def ids(records):
    return [record.id for record in records]


def codes(errors):
    return [error.code for error in errors]
