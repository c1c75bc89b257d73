"""Writing what the server sends to a file, or to standard output."""

import re
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from email.message import EmailMessage
from pathlib import Path
from typing import BinaryIO

import httpx
from rich.progress import FileSizeColumn

from cli.client.api import Api
from cli.client.exits import usage
from cli.client.terminal import progress_bars, say

_NOT_IN_NAMES = re.compile(r"^\.|[^\w.+-]")


def fetch_into(api: Api, path: str, folder: Path, earlier: Sequence[str] = ()) -> str:
    """The server names the file, but cannot place it outside the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise usage(f"Cannot make {folder}: {error.strerror}.") from None
    with api.send("GET", path) as response:
        if not response.is_success:
            raise api.failure(response)
        headers = EmailMessage()
        headers["Content-Disposition"] = response.headers.get("content-disposition", "attachment")
        file = folder / _NOT_IN_NAMES.sub("_", headers.get_filename() or path)
        if str(file) in earlier:  # two numbers may differ only in what a file name cannot hold
            file = file.with_stem(f"{file.stem}_{len(earlier) + 1}")
        save(response, file)
    return str(file)


def save(response: httpx.Response, output: Path | None) -> int:
    """Returns the size in bytes."""
    try:
        return _write(response, output) if output else _print(response)
    except BrokenPipeError:
        raise  # the reader has closed the pipe, on which Typer exits quietly
    except OSError as error:
        raise usage(f"Cannot write {output or 'the output'}: {error.strerror}.") from None


def _print(response: httpx.Response) -> int:
    if sys.stdout.isatty():
        for line in response.iter_lines():
            say(line)
    else:
        sys.stdout.buffer.writelines(response.iter_bytes())
        sys.stdout.buffer.flush()
    return response.num_bytes_downloaded


def _write(response: httpx.Response, output: Path) -> int:
    size = 0
    with _whole_or_not_at_all(output) as file, progress_bars(FileSizeColumn()) as bars:
        task = bars.add_task("Downloading", total=None)
        for chunk in response.iter_bytes():
            size += file.write(chunk)
            bars.update(task, completed=size)
    return size


@contextmanager
def _whole_or_not_at_all(output: Path) -> Iterator[BinaryIO]:
    if output.exists() and not output.is_file():  # a device or a pipe, which must not be replaced
        with output.open("wb") as file:
            yield file
        return
    target = output.resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
