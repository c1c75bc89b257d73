"""`batchwright credit`."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated

import typer

from cli.client.api import Api, connected
from cli.client.documents import Company, find_documents
from cli.client.exits import Json, not_found, usage
from cli.client.following import PATIENCE_SECONDS, Patience, Wait
from cli.client.submission import DAY, DryRun, Key, PreviewToken, show_preview, submit_and_follow
from cli.client.terminal import AsJson
from cli.client.values import given

_CONVERSION = "sales.invoice-to-credit-note"
_LINES = """query($id: ID!, $after: String) { document(id: $id) {
    lines(first: 1000, after: $after) { nodes { id number } pageInfo { hasNextPage endCursor } }
} }"""


def credit(
    numbers: Annotated[list[str], typer.Argument(metavar="INVOICE...", help="Invoices, by number.")],
    company: Company = None,
    lines: Annotated[
        list[str] | None,
        typer.Option("--line", metavar="NUMBER[=QUANTITY]", help="Only this line of the one invoice."),
    ] = None,
    reason: Annotated[str | None, typer.Option(help="Why, as the credit note shows it.")] = None,
    restock: Annotated[bool | None, typer.Option(help="Put the goods back in stock.")] = None,
    rebill: Annotated[bool | None, typer.Option(help="Make the quantity pending on its order again.")] = None,
    date: Annotated[dt.datetime | None, typer.Option(formats=DAY, help="The credit notes' date.")] = None,
    send: Annotated[bool, typer.Option("--send", help="E-mail the credit notes.")] = False,
    key: Key = None,
    dry_run: DryRun = False,
    preview_token: PreviewToken = None,
    wait: Wait = True,
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Make credit notes for invoices, or for some lines of one."""
    with connected(as_json) as api:
        invoices = find_documents(api, numbers, company, "Invoice")
        picked = (
            {"lines": _picks(api, invoices, lines)} if lines else {"documentIds": [i["id"] for i in invoices]}
        )
        day = date and date.date().isoformat()
        options = given(reason=reason, restock=restock, rebill=rebill, documentDate=day, send=send or None)
        selection = {
            "conversion": _CONVERSION,
            "options": options,
            **picked,
            **given(previewToken=preview_token),
        }
        if dry_run:
            raise typer.Exit(show_preview(api, selection, as_json))
        submit_and_follow(api, {"selection": selection}, key, wait, patience, as_json)


def _picks(api: Api, invoices: Sequence[Json], lines: Sequence[str]) -> list[Json]:
    if len(invoices) > 1:
        raise usage("--line goes with one invoice.")
    (invoice,) = invoices
    ids = {
        str(line["number"]): line["id"] for line in api.nodes(_LINES, "document", "lines", id=invoice["id"])
    }
    picks = []
    for text in lines:
        number, equals, quantity = text.partition("=")
        if number not in ids:
            raise not_found(f"Line {number} of {invoice['number']}")
        picks.append({"lineId": ids[number], "quantity": quantity if equals else None})
    return picks
