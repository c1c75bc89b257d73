"""From documents to PDFs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from typst import TypstError

from db.model.documents import Document
from domain.printing.binding import Section, bind, sections
from domain.printing.engine import typeset
from domain.printing.failure import PrintFailed, failure
from domain.printing.glyphs import is_latin, legible, specimen_of
from domain.printing.pieces import is_short, pieces
from domain.printing.protocol import Logos, Outcome, Printable
from domain.printing.wording.sheets import Sheet, compose
from domain.printing.xmp import About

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
    return bind(_sections(chain([first], sheets)), _about(first, others=len(documents) - 1))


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
        outcomes[at] = bind([section], _about(sheets[at]), printables[at].factur_x)
    for at in sheets.keys() - outcomes.keys():
        try:
            outcomes[at] = bind(_sections([sheets[at]]), _about(sheets[at]), printables[at].factur_x)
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


def _sections(sheets: Iterable[Sheet]) -> list[Section]:
    return [section for piece in pieces(sheets) for section in sections(typeset(piece))]


def sheet_of(report: str, document: Document, logos: Logos) -> Sheet:
    logo = logos.get(document.seller.logo_id or "") if document.seller else None
    return legible(compose(report, document)) | {"logo": logo}


def _about(sheet: Sheet, others: int = 0) -> About:
    title = f"{sheet['title']} {sheet['number']}" + (f" + {others}" if others else "")
    return About(_one_line(title), _one_line(sheet["parties"][0]["name"]), sheet["language"])


def _one_line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
