"""`batchwright rebill` and `batchwright differences`."""

from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, connected
from cli.client.documents import Company, Numbers, find_documents
from cli.client.exits import usage
from cli.client.terminal import AsJson, say_result

_REBILL = f"""mutation($ids: [ID!]!) {{
    rebillCreditNotes(documentIds: $ids) {{ documents {{ id number company rebills }} {USER_ERRORS} }}
}}"""
_ORDER = "id number company branch currency billedDifference"
_DISMISS = f"""mutation($ids: [ID!]!) {{
    dismissBilledDifferences(documentIds: $ids) {{ documents {{ {_ORDER} }} {USER_ERRORS} }}
}}"""
_DIFFERENCES = f"""query($kind: String!, $filter: DocumentFilter!, $after: String) {{
    documents(kind: $kind, filter: $filter, hasBilledDifference: true, first: 1000, after: $after) {{
        nodes {{ {_ORDER} }} pageInfo {{ hasNextPage endCursor }}
}} }}"""


def rebill(
    numbers: Annotated[list[str], typer.Argument(metavar="CREDIT_NOTE...", help="Credit notes, by number.")],
    company: Company = None,
    as_json: AsJson = False,
) -> None:
    """Make what standing credit notes credit pending again."""
    with connected(as_json) as api:
        ids = [each["id"] for each in find_documents(api, numbers, company, "CreditNote")]
        notes = api.change(_REBILL, ids=ids)["documents"]
    said = (f"What {each['number']} credits is pending again." for each in notes)
    say_result({"documents": notes}, said, as_json)


def differences(
    numbers: Numbers = None,
    company: Annotated[str | None, typer.Option(help="Only this company's.")] = None,
    kind: Annotated[str, typer.Option(help="The orders' kind.")] = "SalesOrder",
    dismiss: Annotated[bool, typer.Option("--dismiss", help="Let these orders' invoices stand.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the orders whose invoices are off since an edit, or dismiss that."""
    if dismiss and not numbers:
        raise usage("--dismiss needs the orders' numbers.")
    with connected(as_json) as api:
        if numbers and dismiss:
            ids = [each["id"] for each in find_documents(api, numbers, company, kind)]
            orders = api.change(_DISMISS, ids=ids)["documents"]
            said = [f"{each['number']} stays as it is billed." for each in orders]
        else:
            wanted = {"company": company, "numbers": numbers or None}
            orders = list(api.nodes(_DIFFERENCES, "documents", kind=kind, filter=wanted))
            said = [
                "{number} of {company}: {billedDifference} {currency}".format_map(each) for each in orders
            ]
    say_result({"documents": orders}, said or ["No order has a billed difference."], as_json)
