"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, TextColumn

AsJson = Annotated[bool, typer.Option("--json", help="Print the result, or the errors, as JSON.")]

# Control characters, and those that reorder or break a line.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Spells out whatever a terminal would obey."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(line: str) -> None:
    encoding = sys.stdout.encoding
    print(harmless(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def warn(line: str) -> None:
    print(harmless(line), file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def say_result(result: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        say_json(result)
    else:
        for line in lines:
            say(line)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def progress_bars(*columns: ProgressColumn) -> Progress:
    """Shown only on a terminal, and gone afterwards. Give it descriptions that are `harmless`."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        *columns,
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
