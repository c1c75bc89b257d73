"""`batchwright show`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated

import typer

from cli.client.api import connected
from cli.client.documents import Company, Kind, find_documents
from cli.client.exits import Json
from cli.client.tables import TAX_BY_RATE, amounts, say_table, tax_rows
from cli.client.terminal import AsJson, say, say_json

_ADDRESS = ("Name", "Address", "PostalCode", "City", "Region", "Country")
_FACTS = {
    "Date": "date",
    "Buyer": " ".join(f"account{part}" for part in _ADDRESS),
    "Ship to": " ".join(f"shipTo{part}" for part in _ADDRESS),
    "Order": "orderNumber",
    "Delivery note": "despatchNumber",
    "Customer's order": "customerOrderNumber",
    "Buyer's reference": "buyerReference",
    "Sold on": "marketplace",
    "Tax country": "taxCountry",
    "Exchange rate": "exchangeRate",
    "Due on": "dueDate",
    "On hold": "holdReason",
}
_DOCUMENT = f"""query($id: ID!) {{ document(id: $id) {{
    id kind number status company branch currency {" ".join(_FACTS.values())} deliveryStart deliveryDate
    netAmount taxAmount totalAmount roundingAmount paidAmount dueAmount billedDifference {TAX_BY_RATE}
}} }}"""


def show(
    number: Annotated[str, typer.Argument(help="A document's number.")],
    company: Company = None,
    kind: Kind = None,
    as_json: AsJson = False,
) -> None:
    """Show what a document states: its buyer, delivery, tax and what is due."""
    with connected(as_json) as api:
        (found,) = find_documents(api, [number], company, kind)
        document = api.ask(_DOCUMENT, id=found["id"])["document"]
    if as_json:
        say_json({"document": document})
        return
    say("{kind} {number} of {company}, {branch}: {status}".format_map(document))
    for label, text in _facts(document):
        if text:
            say(f"  {label}: {text}")
    say_table(list(_figures(document)))


def _facts(document: Json) -> Iterator[tuple[str, str]]:
    for label, names in _FACTS.items():
        yield label, ", ".join(line for name in names.split() for line in (document[name] or "").splitlines())
    yield "Delivery", " to ".join(filter(None, (document["deliveryStart"], document["deliveryDate"])))
    if Decimal(document["billedDifference"]):
        yield "Billed difference", document["billedDifference"]


def _figures(document: Json) -> Iterator[Sequence[str]]:
    yield document["currency"], "Net", "Tax", "Total"
    yield from tax_rows(document["taxByRate"])
    yield "All", *amounts(document, "net", "tax", "total")
    for name in ("rounding", "paid", "due"):
        if name == "due" or Decimal(document[f"{name}Amount"]):
            yield name.capitalize(), "", "", *amounts(document, name)
