"""Finding the documents that a command names."""

from collections.abc import Sequence
from typing import Annotated

import typer

from cli.client.api import Api
from cli.client.exits import Json, not_found, usage

_BOOKED = ("Invoice", "CreditNote")
MOST_NAMED = 1_000

Numbers = Annotated[list[str] | None, typer.Argument(metavar="[NUMBER]...", help="Documents, by number.")]
OfBatch = Annotated[str | None, typer.Option("--batch", metavar="BATCH", help="All that this batch made.")]
Company = Annotated[str | None, typer.Option(help="Needed if several companies have such a number.")]
Kind = Annotated[str | None, typer.Option(help="The documents' kind. Left out: Invoice or CreditNote.")]

_FIND = """query($kind: String!, $filter: DocumentFilter!, $after: String) {
    documents(kind: $kind, filter: $filter, first: 1000, after: $after) {
        nodes { id kind number company invoiceFormat } pageInfo { hasNextPage endCursor }
} }"""


def check_one_way(numbers: Sequence[str] | None, batch: str | None) -> None:
    if bool(numbers) == (batch is not None):
        raise usage("Give either the documents' numbers or --batch.")


def find_documents(api: Api, numbers: Sequence[str], company: str | None, kind: str | None) -> list[Json]:
    """In the order given. Each number must stand for exactly one document."""
    found: dict[str, list[Json]] = {number: [] for number in numbers}
    if len(found) > MOST_NAMED:
        raise usage(f"Give at most {MOST_NAMED:,} numbers at a time.")
    wanted = {"company": company, "numbers": list(found)}
    for each in _BOOKED if kind is None else [kind]:
        for document in api.nodes(_FIND, "documents", kind=each, filter=wanted):
            found[document["number"]].append(document)
    for number, documents in found.items():
        if not documents:
            raise not_found(f"{kind or 'Invoice or credit note'} {number}")
        if len(documents) > 1:
            owners = ", ".join(f"{each['kind']} of {each['company']}" for each in documents)
            raise usage(f"{number} stands for several documents ({owners}). Add --company or --kind.")
    return [documents[0] for documents in found.values()]
