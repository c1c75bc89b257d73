"""Reading a period's figures and files."""

from tests.support.builders import COMPANY

MARCH = {"company": COMPANY, "dateFrom": "2026-03-01", "dateTo": "2026-03-31"}
AMOUNTS = "netAmount", "taxAmount", "totalAmount", "roundingAmount", "prepaidAmount", "dueAmount"

_FIGURES = f"invoices creditNotes {' '.join(AMOUNTS)}"
_SUMMARY = f"""currency {_FIGURES} days {{ date {_FIGURES} }}
    taxByRate {{ category name percent netAmount taxAmount }}"""


async def summary(api, **period):
    return await api.call("salesSummary", _SUMMARY, **MARCH | period)
