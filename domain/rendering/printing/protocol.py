"""What passes between a typesetter and the process that started it."""

import struct
from collections.abc import Callable, Mapping
from typing import NamedTuple

from db.model.documents import Document
from domain.rendering.printing.failure import PrintFailed

Logos = Mapping[str, bytes]  # PNG files by id

# The answer is BEGUN for each document of a print, then DONE, then a pickled list after its length. For each
# outcome, that has the failure or the length of the PDF. The PDFs follow as they are, so none is copied.
BEGUN, DONE = b".", b"\n"
ANSWER_LENGTH = struct.Struct("<Q")

Outcome = bytes | PrintFailed


class Job(NamedTuple):
    """It is pickled before its `size` printables."""

    report: str
    is_one_file: bool
    logos: Logos
    size: int


class Printable(NamedTuple):
    document: Document  # with its lines
    # Writes the XML to put inside a file of its own. The typesetter calls it, so that only it holds the XML.
    factur_x: Callable[[Document], bytes] | None = None
