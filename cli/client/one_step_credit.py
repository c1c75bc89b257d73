"""Previewing or submitting a credit for an amount or for charges."""

import uuid
from typing import NoReturn

from cli.client.api import USER_ERRORS, Api
from cli.client.exits import Exit, Json, Stop
from cli.client.submission import RECEIPT, follow_receipt, send_once
from cli.client.tables import TAX_BY_RATE, amounts, say_table, tax_rows
from cli.client.terminal import say, say_json

_CREDIT = f"""mutation($input: CreditInvoiceInput!, $key: String!) {{
    creditInvoice(input: $input, submissionKey: $key) {{ {RECEIPT} }}
}}"""
_PREVIEW = f"""query($input: CreditInvoiceInput!) {{ previewCredit(input: $input) {{
    version documentDate notes {{ code message }} {USER_ERRORS}
    creditNote {{ currency netAmount taxAmount totalAmount dueAmount {TAX_BY_RATE} }}
}} }}"""


def submit_and_follow(
    api: Api, asked: Json, key: str | None, wait: bool, patience: int, as_json: bool
) -> NoReturn:
    key = uuid.uuid4().hex if key is None else key
    follow_receipt(api, send_once(api, _CREDIT, key, input=asked, key=key), key, wait, patience, as_json)


def show_preview(api: Api, asked: Json, as_json: bool) -> Exit:
    preview = api.ask(_PREVIEW, input=asked)["previewCredit"]
    if preview["errors"]:
        raise Stop(Exit.REFUSED, *preview["errors"])
    (say_json if as_json else _tell)(preview)
    return Exit.OK


def _tell(preview: Json) -> None:
    note = preview["creditNote"]
    say(f"Would make a credit note dated {preview['documentDate']}.")
    say_table(
        [
            (note["currency"], "Net", "Tax", "Total"),
            *tax_rows(note["taxByRate"]),
            ("All", *amounts(note, "net", "tax", "total")),
            ("To pay out", "", "", *amounts(note, "due")),
        ]
    )
    for each in preview["notes"]:
        say(f"Note: {each['message']}")
    say(f"To credit it only while the invoice stays as it is, add --preview-token={preview['version']}")
