"""Divides a print into pieces, because typst needs memory for all that it lays out at once."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

from domain.rendering.printing.engine import last_pages
from domain.rendering.printing.wording.sheets import Sheet

# Sizes count rows of ordinary length. A piece is several pages.
PIECE_SIZE = 250
_SHEET_SIZE = 8
_CHARACTERS_PER_ROW = 120
_LINE_BREAKS_PER_ROW = 3
_ZEROS = str.maketrans("123456789", "0" * 9)


def pieces(sheets: Iterable[Sheet]) -> Iterator[list[Sheet]]:
    """Short sheets share a piece; a long one is spread over several."""
    piece: list[Sheet] = []
    filled = 0
    for sheet in sheets:
        for part in _parts(sheet):
            size = _size_of(part)
            if piece and filled + size > PIECE_SIZE:
                yield piece
                piece, filled = [], 0
            piece.append(part)
            filled += size
    yield piece


def _size_of(sheet: Sheet) -> int:
    return _SHEET_SIZE + sum(map(_size, sheet["rows"]))


def is_short(sheet: Sheet) -> bool:
    """Whether it stays in one piece."""
    return _fitting(sheet["rows"]) == len(sheet["rows"])


def uncut(sheet: Sheet) -> Sheet:
    """The sheet as its own only part."""
    longest = list(map(_longest, zip(*sheet["rows"], strict=True)))
    return sheet | {"longest": longest, "pages_before": 0, "page_count": None, "closes": True}


def _longest(column: Sequence[str]) -> list[str]:
    """The few cells that decide its width. Digits are all as wide, so most sheets have the same few."""
    return nlargest(3, dict.fromkeys(cell.translate(_ZEROS) for cell in column), key=len)


def _parts(sheet: Sheet) -> list[Sheet]:
    """Cuts a long sheet where its pages end anyway, and numbers the pages across the cuts."""
    rows, sheet = sheet["rows"], uncut(sheet)
    if is_short(sheet):
        return [sheet]
    parts: list[Sheet] = []
    pages_before = 0
    while rows:
        count = _fitting(rows)
        part = sheet | {"rows": rows[:count], "pages_before": pages_before, "closes": count == len(rows)}
        *row_pages, pages = last_pages(part)
        if not part["closes"]:
            # The last page is only part full: its rows open the next part.
            count = sum(page < pages for page in row_pages) or count
            pages = row_pages[count - 1]
        parts.append(part | {"rows": rows[:count]})
        rows = rows[count:]
        pages_before += pages
    return [part | {"page_count": pages_before} for part in parts]


def _fitting(rows: Sequence[Sequence[str]]) -> int:
    """How many of the first rows make a piece."""
    filled = 0
    for count, row in enumerate(rows):
        if filled >= PIECE_SIZE:
            return count
        filled += _size(row)
    return len(rows)


def _size(row: Sequence[str]) -> int:
    text = "".join(row)
    return 1 + len(text) // _CHARACTERS_PER_ROW + text.count("\n") // _LINE_BREAKS_PER_ROW
