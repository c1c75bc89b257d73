"""The rows of a CSV file."""

import csv
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TextIO

from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal, past_limit
from domain.exchange.imports.values.cells import PADDING, Row, normalized

SEPARATORS = ",;\t|"
MAX_ROW_CHARACTERS = 100_000
# Tab-separated reports, such as Amazon's, quote nothing, so a name may start with a quoted word.
_STARTS_WITH_QUOTATION = re.compile(r'(?<![^\t])"[^"\t\n]+"(?!") *[^\t\n ][^\t\n]*')


def csv_rows(path: Path, encoding: str | None, separator: str) -> Generator[Row, None, None]:
    encoding = encoding or "UTF-8"
    try:
        file = path.open(encoding=encoding)
    except (LookupError, ValueError):
        raise _encoding_refusal(f"{quoted(encoding)} is not a text encoding.") from None
    number = 1
    row_size = 0
    padding_after_quote = re.compile(rf'(?<!")((?:"")*") +(?=[{separator}]|$)')

    def lines(file: TextIO) -> Iterator[str]:
        nonlocal row_size
        while line := file.readline(MAX_ROW_CHARACTERS + 1):
            row_size += len(line)
            if row_size > MAX_ROW_CHARACTERS:
                raise _too_long(number, within_quotes=row_size > len(line))
            if not line.isascii():
                line = normalized(line.removeprefix("\ufeff"))
            if separator == "\t" and '"' in line:
                line = _STARTS_WITH_QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
            yield padding_after_quote.sub(r"\1", line) if '" ' in line else line

    with file:
        file.seek(0)  # On macOS, all who open a /dev/fd path share one position.
        try:
            # Strict, or a stray quote would swallow the rows after it unnoticed.
            for cells in csv.reader(lines(file), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, [cell.strip(PADDING) for cell in cells]
                number += 1
                row_size = 0
        except UnicodeError:
            raise _encoding_refusal(f"The file is not {encoding} text.") from None
        except csv.Error:
            raise FileRefusal(
                f"Row {number} has a quote that is not closed at the end of its cell. "
                'Put the whole cell in quotes and write each quote inside it as "".'
            ) from None


def _too_long(row: int, *, within_quotes: bool) -> FileRefusal:
    hint = " It may have a quote that is never closed." if within_quotes else ""
    return past_limit(f"Row {row} is longer than the limit of {MAX_ROW_CHARACTERS:,} characters.{hint}")


def _encoding_refusal(cause: str) -> FileRefusal:
    return FileRefusal(f"{cause} Save the file as CSV UTF-8, or name its encoding.", option="encoding")
