"""What can be wrong with an imported file: all of it, or one place in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from db.model.codes import Reason
from domain.basics.checks import quoted
from domain.basics.errors import Fault, Refusal


class FileRefusal(Refusal):
    """Nothing can be read from the file with these options."""

    def __init__(
        self,
        message: str,
        *,
        option: str | None = None,
        choices: Sequence[str] = (),
        about: Sequence[str] = (),
        code: Reason = Reason.INVALID_INPUT,
    ) -> None:
        super().__init__(Fault(code, message))
        self.option = option  # the attribute of ImportOptions that settles it
        self.choices = choices  # that option's possible values, where they are few
        self.about = about  # the fields or values for which the option is needed
        self.headers: Sequence[str] = ()  # the file's, if reading got that far


class NoRoom(Exception):
    """The server's disk does not take the file or its working copy."""

    def __init__(self, cause: object) -> None:
        super().__init__(
            f"The server could not keep the file in its temporary folder: {cause}. Nothing was imported. "
            "Its operator can free space there, or name another folder in TMPDIR."
        )


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault, which spoils the document or stock level that it is in."""

    row: int  # as a spreadsheet numbers it
    column: str | None  # the header; None for a whole row or a constant
    document: str | None  # the document's number, or a stock level's item
    message: str
    code: Reason = Reason.INVALID_INPUT


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the file's owner may not expect, and that stops nothing."""

    row: int | None
    column: str | None
    message: str
    document: str | None = None


class UnreadableCell(Exception):
    """A cell does not hold what its field needs. Takes the cell and the complaint."""

    def __str__(self) -> str:
        cell, complaint = self.args
        return f"{quoted(cell)} {complaint}."


def past_limit(message: str) -> FileRefusal:
    return FileRefusal(message, code=Reason.LIMIT_EXCEEDED)
