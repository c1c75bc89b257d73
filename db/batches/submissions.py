"""Accepted calls to submit, kept for good so that a repeat gets the same answer."""

from dataclasses import dataclass
from typing import Any

from db.core.statement import Statement, sql
from db.core.whole_rows import insert
from db.model.fields import Json
from db.tables import submissions


@dataclass(slots=True)
class SubmissionRow:
    part: int
    terms: bytes
    selection: bytes
    batch_ids: list[int]
    receipt: Json


def parts(user_id: int, key: str, part: int) -> Statement[SubmissionRow]:
    """Every part so far. Only `part` comes with its receipt."""
    return sql(
        """select part, terms, selection, batch_ids, case when part = $part then receipt else '{}' end
        from submissions where user_id = $user and key = $key""",
        part=part,
        user=user_id,
        key=key,
    ).returning(SubmissionRow)


def add(user_id: int, key: str, row: SubmissionRow) -> Statement[Any]:
    return insert(submissions, row, user_id=user_id, key=key)
