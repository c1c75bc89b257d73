"""How a use case says no."""

from dataclasses import dataclass

from db.model.codes import Reason

Path = tuple[str | int, ...]

# What is out of scope looks exactly like what does not exist.
NO_ACCESS = "does not exist, or you have no access to it."


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing that is wrong, and where in the input."""

    code: Reason
    message: str
    path: Path = ()
    document_id: int | None = None
    line_id: int | None = None


class Refusal(Exception):
    """The request is refused. Raised inside a transaction, it rolls that back."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(faults[0].message)
        self.code = faults[0].code
        self.faults = faults


def refusal(code: Reason, message: str, *path: str | int) -> Refusal:
    return Refusal(Fault(code, message, path))


def invalid(message: str, *path: str | int) -> Refusal:
    return refusal(Reason.INVALID_INPUT, message, *path)


def not_found(what: str, *path: str | int) -> Refusal:
    return refusal(Reason.NOT_FOUND, f"{what} {NO_ACCESS}", *path)


class ProcessLost(Exception):
    """A child process was killed, or could not start. No input is at fault: try again later."""

    def __init__(self, job: str) -> None:
        super().__init__(
            f"The process that {job} was stopped, perhaps for lack of memory. Try again in a moment."
        )
