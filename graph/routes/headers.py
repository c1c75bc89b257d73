"""Telling a browser what to call a file."""

from typing import Literal
from urllib.parse import quote


def disposition(how: Literal["inline", "attachment"], file_name: str) -> str:
    """The value of Content-Disposition, by RFC 6266."""
    quoted = quote(file_name, safe="")
    return f'{how}; filename="{file_name}"' if quoted == file_name else f"{how}; filename*=utf-8''{quoted}"


def attachment(file_name: str) -> dict[str, str]:
    """The headers of a file to be saved under this name."""
    return {
        "Content-Disposition": disposition("attachment", file_name),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
