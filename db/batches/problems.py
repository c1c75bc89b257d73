"""How many of a batch's lines failed, were skipped or fell short, by reason."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from db.core.statement import Rows, Statement, sql
from db.model.codes import Reason


@dataclass(slots=True)
class ProblemRow:
    batch_id: int
    reason: Reason
    lines: int
    example: str


class Change(NamedTuple):
    reason: str
    lines: int
    example: str


def of_batches(batch_ids: Sequence[int]) -> Statement[ProblemRow]:
    """Largest first."""
    return sql(
        """select batch_id, reason, lines, example from batch_problems
        where batch_id = any($ids) and lines > 0 order by lines desc, reason""",
        ids=batch_ids,
    ).returning(ProblemRow)


def add(batch_id: int, changes: Sequence[Change]) -> Statement[Any]:
    # The id is selected from batches, so that a deleted batch gets no row instead of a foreign key error.
    return sql(
        """insert into batch_problems as p select b.id, c.* from batches b, $changes c where b.id = $batch
        on conflict (batch_id, reason) do update set lines = p.lines + excluded.lines,
            example = coalesce(nullif(excluded.example, ''), p.example)""",
        batch=batch_id,
        changes=Rows(Change, changes),
    )


def recount(batch_id: int) -> Statement[Any]:
    return sql(
        """update batch_problems p set (lines, example) = (select count(*), coalesce(min(message), '')
            from batch_lines bl where bl.batch_id = p.batch_id and bl.reason = p.reason
                and status <> 'PENDING')
        where batch_id = $batch""",
        batch=batch_id,
    )


class ProblemCount:
    """Gathers the changes as a batch's lines change."""

    def __init__(self) -> None:
        self._lines: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, reason: str, message: str) -> None:
        self._lines[reason] += 1
        self._examples.setdefault(reason, message)

    def remove(self, reason: str) -> None:
        self._lines[reason] -= 1

    def writes(self, batch_id: int) -> list[Statement[Any]]:
        changes = [Change(reason, n, self._examples.get(reason, "")) for reason, n in self._lines.items()]
        return [add(batch_id, changes)] if changes else []
