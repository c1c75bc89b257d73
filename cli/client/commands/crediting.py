"""`batchwright credit`."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated

import typer

from cli.client import one_step_credit
from cli.client.api import Api, connected
from cli.client.documents import Company, find_documents
from cli.client.exits import Exit, Json, Stop, not_found, usage
from cli.client.following import PATIENCE_SECONDS, Patience, Wait
from cli.client.submission import DAY, DryRun, Key, PreviewToken, show_preview, submit_and_follow
from cli.client.terminal import AsJson
from cli.client.values import given

_CONVERSION = "sales.invoice-to-credit-note"
_LINES = """query($id: ID!, $after: String) { document(id: $id) {
    lines(first: 1000, after: $after) { nodes { id number } pageInfo { hasNextPage endCursor } }
} }"""
_NOTES = """query($selection: SelectionInput!) {
    previewConversion(selection: $selection) { notes { code message } }
}"""


def credit(
    numbers: Annotated[list[str], typer.Argument(metavar="INVOICE...", help="Invoices, by number.")],
    company: Company = None,
    lines: Annotated[
        list[str] | None,
        typer.Option("--line", metavar="NUMBER[=QUANTITY]", help="Only this line of the one invoice."),
    ] = None,
    amount: Annotated[str | None, typer.Option(metavar="MONEY", help="So much money, with tax.")] = None,
    tax_percent: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="The amount's rate. Left out: all of the invoice's.")
    ] = None,
    shipping: Annotated[bool, typer.Option("--shipping", help="The same as --charge Shipping.")] = False,
    charges: Annotated[
        list[str] | None,
        typer.Option("--charge", metavar="REASON[=MONEY]", help="This charge, alone or with the lines."),
    ] = None,
    paid_out: Annotated[bool, typer.Option("--paid-out", help="The money is already paid back.")] = False,
    further_units: Annotated[
        bool, typer.Option("--further-units", help="The goods are not those that a shop has refunded.")
    ] = False,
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
    """Make credit notes for invoices, or for an amount, charges or lines of one."""
    with connected(as_json) as api:
        invoices = find_documents(api, numbers, company, "Invoice")
        day = date and date.date().isoformat()
        options = given(reason=reason, restock=restock, rebill=rebill, documentDate=day, send=send or None)
        named = ["Shipping"] * shipping + (charges or [])
        money = given(amount=amount, taxPercent=tax_percent, charges=[*map(_charge, named)] or None)
        if (lines or money or paid_out) and len(invoices) > 1:
            raise usage("--line, --amount, --shipping, --charge and --paid-out go with one invoice.")
        picks = given(lines=_picks(api, invoices[0], lines) if lines else None)
        if money or paid_out:
            asked = {"invoiceId": invoices[0]["id"], "prepaid": paid_out, "options": options}
            asked |= given(furtherUnits=further_units or None)
            asked |= (money | picks or {"everything": True}) | given(expectedVersion=preview_token)
            if dry_run:
                raise typer.Exit(one_step_credit.show_preview(api, asked, as_json))
            one_step_credit.submit_and_follow(api, asked, key, wait, patience, as_json)
        selection = {
            "conversion": _CONVERSION,
            "options": options,
            **(picks or {"documentIds": [each["id"] for each in invoices]}),
            **given(previewToken=preview_token),
        }
        if dry_run:
            raise typer.Exit(show_preview(api, selection, as_json))
        if lines and not (further_units or rebill):
            _refuse_refunded_goods(api, selection)
        submit_and_follow(api, {"selection": selection}, key, wait, patience, as_json)


def _refuse_refunded_goods(api: Api, selection: Json) -> None:
    """The server only notes them on a plain credit's preview, which nobody may have read."""
    notes = api.ask(_NOTES, selection=selection)["previewConversion"]["notes"]
    if refunded := [each for each in notes if each["code"] == "ALREADY_REFUNDED"]:
        raise Stop(Exit.REFUSED, *refunded)


def _charge(text: str) -> Json:
    reason, equals, amount = text.rpartition("=")
    return {"reason": reason, "amount": amount} if equals else {"reason": text}


def _picks(api: Api, invoice: Json, lines: Sequence[str]) -> list[Json]:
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
