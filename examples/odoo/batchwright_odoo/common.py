"""What both directions share."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

Record = dict[str, Any]
Item = TypeVar("Item")


class Trouble(Exception):
    """A server is out of reach or will not serve us. The round ends, and the next one takes up its work."""


class Unfit(Exception):
    """One order or document cannot be carried over, for the reason given."""


def groups(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
