"""Naming a file after a document or a batch."""

import re

_LONGEST_BYTES = 200  # File systems take 255.


def file_name(number: str, extension: str) -> str:
    """A number may hold anything, such as the slash of 2026/501."""
    stem = re.sub(r"[^\w.-]+", "-", number).encode()[:_LONGEST_BYTES].decode(errors="ignore").strip(".-")
    return f"{stem or 'document'}.{extension}"
