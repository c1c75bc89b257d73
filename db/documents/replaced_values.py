"""Marks of the values that saves have replaced in documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from db.core.statement import Rows, Statement, sql


class Replaced(NamedTuple):
    document_id: int
    mark: int


def of_documents(ids: Sequence[int]) -> Statement[Replaced]:
    return sql(
        "select document_id, mark from replaced_values where document_id = any($ids)", ids=ids
    ).returning(Replaced)


def remember(replaced: Sequence[Replaced]) -> Statement[Any]:
    return sql(
        """insert into replaced_values (document_id, mark) select document_id, mark from $replaced r
        on conflict do nothing""",
        replaced=Rows(Replaced, replaced),
    )
