"""`batchwright download`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.client.api import Api, connected
from cli.client.batches import find_batch, warn_if_unfinished
from cli.client.documents import Company, Kind, Numbers, OfBatch, check_one_way, find_documents
from cli.client.exits import Json, not_found, usage
from cli.client.saving import fetch_into
from cli.client.terminal import AsJson, say, say_json

_SENT = """query($id: ID!, $after: String) { document(id: $id) {
    mails(after: $after) { nodes { url } pageInfo { hasNextPage endCursor } }
} }"""


class Format(StrEnum):
    PDF = "pdf"
    FACTUR_X = "factur-x"
    PEPPOL = "peppol"
    XRECHNUNG = "xrechnung"
    SENT = "sent"


_FILES = {
    "PDF": "document.pdf",
    "FACTUR_X": "factur-x.pdf",
    "PEPPOL": "peppol.xml",
    "XRECHNUNG": "xrechnung.xml",
}


def download(
    numbers: Numbers = None,
    batch: OfBatch = None,
    company: Company = None,
    kind: Kind = None,
    file_format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Left out: each document's own. sent is the mail that last carried it."
        ),
    ] = None,
    folder: Annotated[Path, typer.Option(file_okay=False, help="Where the files go.")] = Path(),
    as_json: AsJson = False,
) -> None:
    """Download documents as PDFs or e-invoices, or a batch's as one ZIP file."""
    with connected(as_json) as api:
        check_one_way(numbers, batch)
        if batch is None:
            documents = find_documents(api, numbers or (), company, kind)
            paths = [_path_of(api, document, file_format) for document in documents]
        else:
            paths = [_path_of_batch(api, batch, file_format)]
        files: list[str] = []
        for path in paths:
            files.append(fetch_into(api, path, folder, files))
            if not as_json:
                say(files[-1])
    if as_json:
        say_json({"files": files})


def _path_of_batch(api: Api, name: str, file_format: Format | None) -> str:
    if file_format is Format.SENT:
        raise usage("--format sent goes with the documents' numbers, not with --batch.")
    batch = find_batch(api, name)
    warn_if_unfinished(batch)
    return f"batches/{batch['id']}/documents.zip" + (f"?format={file_format.name}" if file_format else "")


def _path_of(api: Api, document: Json, file_format: Format | None) -> str:
    if file_format is not Format.SENT:
        name = file_format.name if file_format else document["invoiceFormat"] or "PDF"
        return f"documents/{document['id']}/{_FILES[name]}"
    urls: list[str] = [m["url"] for m in api.nodes(_SENT, "document", "mails", id=document["id"]) if m["url"]]
    if not urls:
        raise not_found(f"A sent mail of {document['number']}")
    return urls[-1]
