"""Cutting many records into runs that are small enough to hold in memory and to write in one transaction."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

RECORDS_IN_SLICE = 500
LINES_IN_SLICE = 10_000

Item = TypeVar("Item")


def slices(
    items: Sequence[Item],
    line_counts: Sequence[int],
    most_records: int = RECORDS_IN_SLICE,
    most_lines: int = LINES_IN_SLICE,
) -> Iterator[Sequence[Item]]:
    start = lines = 0
    for position, line_count in enumerate(line_counts):
        if position > start and (position - start == most_records or lines + line_count > most_lines):
            yield items[start:position]
            start, lines = position, 0
        lines += line_count
    if items:
        yield items[start:]
