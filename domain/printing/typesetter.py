"""The process that makes PDFs. It reads pickled logos and documents.

It writes a line with a dot for each document of a joint PDF, as it comes to it, and then pickled outcomes.
"""

import io
import os
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping

from typst import TypstError

from db.model.documents import Document
from domain.printing.engine import forget_layouts, typeset
from domain.printing.failure import PrintFailed
from domain.printing.glyphs import legible
from domain.printing.pieces import PIECE_SIZE, pieces, size_of, uncut
from domain.printing.wording.sheets import Sheet, compose

Logos = Mapping[str | None, bytes]  # PNG files by id

_NO_LOGOS: Logos = {}


def make_pdf(report: str, documents: Iterable[Document], logos: Logos = _NO_LOGOS) -> bytes:
    """One PDF in which each document starts a page."""
    pdfs: list[bytes] = []
    for piece in pieces(_sheet(report, document, logos) for document in documents):
        if pdfs:
            forget_layouts()
        pdfs.append(typeset(piece))
    return pdfs[0] if len(pdfs) == 1 else _merged(pdfs)


def make_separate_pdfs(
    report: str, documents: Iterable[Document], logos: Logos
) -> Iterator[bytes | PrintFailed]:
    """A PDF/A-3b of each. Merging would break that standard, so a long document is typeset whole."""
    for document in documents:
        try:
            sheet = uncut(_sheet(report, document, logos))
            yield typeset([sheet])
            if size_of(sheet) > PIECE_SIZE // 5:
                forget_layouts()
        except (PrintFailed, TypstError) as error:
            yield _failure(error)


def _sheet(report: str, document: Document, logos: Logos) -> Sheet:
    logo = logos.get(document.seller.logo_id) if document.seller else None
    return legible(compose(report, document)) | {"logo": logo}


def _merged(pdfs: list[bytes]) -> bytes:
    from pypdf import PdfReader, PdfWriter  # Loading it takes longer than a small print.

    merged = PdfWriter()
    merged.pdf_header = "%PDF-1.7"
    merged.metadata = {"/Producer": "Batchwright"}
    for pdf in pdfs:
        for page in PdfReader(io.BytesIO(pdf)).pages:
            merged.add_page(page)
    output = io.BytesIO()
    merged.write(output)
    return output.getvalue()


def _failure(error: PrintFailed | TypstError) -> PrintFailed:
    return error if isinstance(error, PrintFailed) else PrintFailed(f"The PDF could not be made: {error}")


def _announced(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        os.write(sys.stdout.fileno(), b".")
        yield document


def main() -> None:
    report, binding, niceness, count = sys.argv[1:]
    os.nice(int(niceness))
    logos = pickle.load(sys.stdin.buffer)
    documents = [pickle.load(sys.stdin.buffer) for _ in range(int(count))]
    outcomes: list[bytes | PrintFailed]
    try:
        if binding == "separate":
            outcomes = list(make_separate_pdfs(report, documents, logos))
        else:
            outcomes = [make_pdf(report, _announced(documents), logos)]
    except (PrintFailed, TypstError) as error:
        outcomes = [_failure(error)]
    os.write(sys.stdout.fileno(), b"\n")
    pickle.dump(outcomes, sys.stdout.buffer)


if __name__ == "__main__":
    main()
