"""The process that makes one PDF: pickled documents on standard input, the PDF on standard output."""

import io
import os
import pickle
import sys
from collections.abc import Iterable

from pypdf import PdfReader, PdfWriter
from typst import TypstError

from db.model.documents import Document
from domain.printing.engine import typeset
from domain.printing.glyphs import legible
from domain.printing.pieces import pieces
from domain.printing.sheets import compose


def make_pdf(report: str, documents: Iterable[Document]) -> bytes:
    merged = PdfWriter()
    merged.pdf_header = "%PDF-1.7"
    merged.metadata = {"/Producer": "Batchwright"}
    for piece in pieces(legible(compose(report, document)) for document in documents):
        for page in PdfReader(io.BytesIO(typeset(piece))).pages:
            merged.add_page(page)
    output = io.BytesIO()
    merged.write(output)
    return output.getvalue()


def main() -> None:
    report, niceness, count = sys.argv[1:]
    os.nice(int(niceness))
    documents = [pickle.load(sys.stdin.buffer) for _ in range(int(count))]
    try:
        sys.stdout.buffer.write(make_pdf(report, documents))
    except TypstError as error:
        sys.exit(error.message)


if __name__ == "__main__":
    main()
