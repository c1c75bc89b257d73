"""`batchwright reopen`."""

from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, connected
from cli.client.documents import Company, find_documents
from cli.client.terminal import AsJson, say_result

_REOPEN = f"""mutation($ids: [ID!]!) {{
    reopenDocuments(documentIds: $ids) {{
        documents {{ id kind number company status }} notes {{ code message documentId }} {USER_ERRORS}
    }}
}}"""


def reopen(
    numbers: Annotated[list[str], typer.Argument(metavar="NUMBER...", help="Documents, by number.")],
    company: Company = None,
    kind: Annotated[str, typer.Option(help="The documents' kind.")] = "SalesOrder",
    as_json: AsJson = False,
) -> None:
    """Reopen cancelled orders, so that they can be converted again."""
    with connected(as_json) as api:
        ids = [each["id"] for each in find_documents(api, numbers, company, kind)]
        answer = api.change(_REOPEN, ids=ids)
    reopened, notes = answer["documents"], answer["notes"]
    lines = [f"{each['number']} is {each['status']}." for each in reopened]
    say_result({"documents": reopened, "notes": notes}, [*lines, *(x["message"] for x in notes)], as_json)
