"""Telling a table's header row from the titles above it and the data below."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from domain.exchange.imports.errors import past_limit
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts.built_in import SHOPS
from domain.exchange.imports.values.cells import Row, shown

MAX_COLUMNS = 1_000
_HEADER_WITHIN_ROWS = 30
_OF_SHOPS = {folded(header) for shop in SHOPS for header in shop.telling_headers}


class HeaderFinder:
    def __init__(self, subject: Subject, mapped_headers: Iterable[str]) -> None:
        self.subject = subject
        self.mapped = {folded(header) for header in mapped_headers if header}

    def most_known(self, top: Sequence[Row]) -> int:
        """The most columns that any of these rows names."""
        return max(map(self._known, top), default=0)

    def could_fit(self, top: Sequence[Row]) -> bool:
        """Whether one of these rows names several columns, or all that the caller has mapped."""
        rows = ({folded(shown(cell)) for cell in cells[:MAX_COLUMNS]} for _, cells in top)
        return bool(self.most_known(top) or (self.mapped and any(self.mapped <= row for row in rows)))

    def position(self, top: Sequence[Row]) -> int:
        """The row that names the most columns, or else the first that is wider than a title."""
        widest = max(map(filled_cells, top))
        if widest > MAX_COLUMNS:
            raise past_limit(f"The file has more than the limit of {MAX_COLUMNS:,} columns.")
        return top.index(max(top, key=lambda row: (self._known(row), filled_cells(row) * 2 > widest)))

    def _known(self, row: Row) -> int:
        texts = map(shown, row[1][:MAX_COLUMNS])
        named = self.mapped | _OF_SHOPS if self.subject is Subject.DOCUMENTS else self.mapped
        count = sum(folded(text) in named or self.subject.field(text) is not None for text in texts)
        return count if count > 1 else 0  # one may be a label in a title, or a value such as "unit"


def top_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows among which the header must be."""
    return islice(filter(filled_cells, rows), _HEADER_WITHIN_ROWS)


def filled_cells(row: Row) -> int:
    return len(row[1]) - row[1].count("")
