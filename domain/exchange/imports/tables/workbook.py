"""The rows of an XLSX workbook, read by a child process.

The parser holds a sheet as a full grid, so a tiny file with one far cell can ask for gigabytes, and a
failed allocation aborts the process. In a child with a memory limit, that costs only the import.
"""

import signal
import subprocess
import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

import orjson

from domain.basics.errors import ProcessLost
from domain.exchange.imports.errors import FileRefusal, past_limit
from domain.exchange.imports.tables.header import HeaderFinder
from domain.exchange.imports.values.cells import Row

MAX_MEMORY_MB = 768
MAX_CPU_SECONDS = 180
NO_RESULT = "#UNCALCULATED!"  # stands for a formula whose result the file does not hold


class Remarks(TypedDict, total=False):
    """On one row. An index is a position among its cells."""

    hidden: bool
    numbers: list[tuple[int, float]]  # the index of each cell that is spelled as a code, and what it holds
    merges: list[tuple[int, int, int, int]]  # the areas that reach into it from above, or across it


@dataclass(slots=True)
class Sheet:
    """What the child tells of a sheet, besides its cells."""

    name: str
    left: int  # the column of each row's first cell
    counts_from_1904: bool
    may_be_stale: bool  # it has formulas, which are calculated only on request
    hidden_columns: list[tuple[int, int]]
    unread_sheets: list[str]
    hidden_sheets: list[str]
    remarks: dict[int, Remarks] = field(default_factory=dict)  # by row, for those on their way to be read


def workbook_rows(
    path: Path, wanted: str | None, finder: HeaderFinder, found: Callable[[Sheet], None]
) -> Generator[Row, None, None]:
    """Tells `found` of the sheet before its first row."""
    command = [sys.executable, "-P", "-m", "domain.exchange.imports.tables.workbook_child"]
    pipe = subprocess.PIPE
    with (
        path.open("rb") as file,  # An upload has no name by which the child could open it.
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, pass_fds=[file.fileno()]
        ) as child,
    ):
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                child.stdin.write(
                    orjson.dumps([file.fileno(), wanted, finder.subject.name, list(finder.mapped)])
                )
            for line in child.stdout:
                if not line.endswith(b"\n"):
                    break  # the child died as it wrote
                message = orjson.loads(line)
                if isinstance(message, dict):
                    if "message" in message:
                        raise FileRefusal(**message)
                    found(sheet := Sheet(**message))
                    continue
                for number, cells, remarks in message:
                    if remarks:
                        sheet.remarks[number] = remarks
                    yield number, cells
            if child.wait() > 0:
                raise subprocess.CalledProcessError(child.returncode, command)
            if child.returncode == -signal.SIGKILL:
                raise ProcessLost("reads workbooks")
            if child.returncode:  # another signal, which is how both limits end it
                raise past_limit(
                    f"Reading the workbook takes more than the limit of {MAX_MEMORY_MB} MB of memory or "
                    f"{MAX_CPU_SECONDS} seconds. Delete stray cells far from the table, or save it as CSV."
                )
        finally:
            child.kill()
