"""How a client command ends."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

Json = dict[str, Any]


class Exit(IntEnum):
    OK = 0
    REFUSED = 1
    USAGE = 2  # as for the errors that the argument parser finds
    COMPLETED_WITH_ERRORS = 3
    CANCELLED = 4
    FAILED = 5
    UNREACHABLE = 6


class Stop(Exception):
    """The command cannot go on. `errors` are the server's, or the client's in the same shape."""

    def __init__(self, exit_code: Exit, *errors: Json) -> None:
        super().__init__(errors[0]["message"])
        self.exit_code = exit_code
        self.errors = errors


class Unreachable(Stop):
    """No answer came, so the request may or may not have taken effect."""

    def __init__(self, message: str) -> None:
        super().__init__(Exit.UNREACHABLE, {"code": "UNAVAILABLE", "message": message})


def usage(message: str) -> Stop:
    return Stop(Exit.USAGE, {"code": "INVALID_INPUT", "message": message})


def not_found(what: str) -> Stop:
    message = f"{what} does not exist, or you have no access to it."
    return Stop(Exit.REFUSED, {"code": "NOT_FOUND", "message": message})


def worst_outcome(batches: Sequence[Mapping[str, Any]]) -> Exit:
    """The exit code for batches that have all finished."""
    outcomes = (Exit[batch["status"]] for batch in batches if batch["status"] != "COMPLETED")
    return max(outcomes, default=Exit.OK)
