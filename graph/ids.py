"""IDs in the API are row ids, written as text."""

import re
import zlib
from collections.abc import Iterable

NO_ROW = 0

_ROW_ID = re.compile(r"[0-9]{1,18}")


def row_id(given: str) -> int:
    """Malformed text gives an id that no row has, so it is reported as not found."""
    return int(given) if _ROW_ID.fullmatch(given) else NO_ROW


def row_ids(given: Iterable[str]) -> list[int]:
    """Each malformed id gets its own negative number, so that each is reported as not found."""
    return [row_id(each) or -zlib.crc32(each.encode(errors="replace")) for each in given]


def shown(number: int | None) -> int | None:
    return number if number and number > NO_ROW else None


def batch_line_id(batch_id: int, line_id: int) -> str:
    return f"{batch_id}-{line_id}"


def batch_and_line(given: str) -> tuple[int, int]:
    batch, _, line = given.partition("-")
    return row_id(batch), row_id(line)
