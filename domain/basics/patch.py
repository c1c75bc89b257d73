"""Changing only the fields that a caller gave."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args, get_type_hints

Row = TypeVar("Row", bound=Any)

Changes = Mapping[str, Any]


def patched(row: Row, changes: Changes) -> Row:
    """None clears a field that may be empty, and leaves any other as it is."""
    hints = get_type_hints(type(row))
    given = {
        k: value for k, value in changes.items() if value is not None or type(None) in get_args(hints[k])
    }
    result: Row = replace(row, **given)
    return result
