"""From documents to PDFs."""

import datetime as dt
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from typst import TypstError

from db.model.documents import Document
from domain.rendering.printing.binding import Section, bind, sections
from domain.rendering.printing.engine import typeset
from domain.rendering.printing.failure import PrintFailed, failure
from domain.rendering.printing.glyphs import is_latin, legible, specimen_of
from domain.rendering.printing.pieces import is_short, pieces
from domain.rendering.printing.protocol import Logos, Outcome, Printable
from domain.rendering.printing.wording.sheets import Sheet, compose
from domain.rendering.printing.xmp import About

_NO_LOGOS: Logos = {}


def make_pdf(
    report: str,
    documents: Sequence[Document],
    logos: Logos = _NO_LOGOS,
    on_begun: Callable[[], None] = lambda: None,
) -> bytes:
    """One PDF in which each document starts a page."""

    def begin(document: Document) -> Sheet:
        on_begun()
        return sheet_of(report, document, logos)

    sheets = map(begin, documents)
    first = next(sheets)
    return bind(_sections(chain([first], sheets)), _about(first, documents[0], others=len(documents) - 1))


def make_separate_pdfs(report: str, printables: Sequence[Printable], logos: Logos) -> list[Outcome]:
    """A PDF of each, or why there is none."""
    sheets: dict[int, Sheet] = {}
    outcomes: dict[int, Outcome] = {}
    for at, (document, _) in enumerate(printables):
        try:
            sheets[at] = sheet_of(report, document, logos)
        except PrintFailed as refusal:
            outcomes[at] = refusal
    for at, section in _typeset_together(sheets):
        outcomes[at] = _bound([section], sheets[at], printables[at])
    for at in sheets.keys() - outcomes.keys():
        try:
            outcomes[at] = _bound(_sections([sheets[at]]), sheets[at], printables[at])
        except TypstError as error:
            outcomes[at] = failure(error)
    return [outcomes[at] for at in range(len(printables))]


def _typeset_together(sheets: dict[int, Sheet]) -> Iterator[tuple[int, Section]]:
    """Those that can share a piece, which halves their cost. A piece that fails is left out.

    Their files then have the same fonts, which list all characters in the order of first use. That could
    spell one buyer's name to another, so only Latin sheets share, behind a specimen in a fixed order.
    """
    sharing = {at: sheet for at, sheet in sheets.items() if is_short(sheet) and is_latin(sheet)}
    if len(sharing) < 2:
        return
    positions = iter(sharing)
    for piece in pieces(sharing.values()):
        own = list(islice(positions, len(piece)))
        with suppress(TypstError):
            yield from zip(own, sections(typeset(piece, specimen_of(piece))), strict=True)


def _sections(sheets: Iterable[Sheet]) -> Iterator[Section]:
    """All are typeset before any is opened, so that binding can use the memory that typst has freed."""
    typeset_pieces = deque(map(typeset, pieces(sheets)))
    while typeset_pieces:
        yield from sections(typeset_pieces.popleft())


def _bound(parts: Iterable[Section], sheet: Sheet, printable: Printable) -> bytes:
    document, write_xml = printable
    return bind(parts, _about(sheet, document), partial(write_xml, document) if write_xml else None)


def sheet_of(report: str, document: Document, logos: Logos) -> Sheet:
    logo = logos.get(document.seller.logo_id or "") if document.seller else None
    return legible(compose(report, document)) | {"logo": logo}


def _about(sheet: Sheet, document: Document, others: int = 0) -> About:
    """A file is as old as its document, so that the same document gives the same bytes."""
    made_at = (document.created_at or dt.datetime.now(dt.UTC)).astimezone(dt.UTC)
    title = f"{sheet['title']} {sheet['number']}" + (f" + {others}" if others else "")
    return About(_one_line(title), _one_line(sheet["parties"][0]["name"]), sheet["language"], made_at)


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
