"""Following an id to its row, within the caller's reach and without a query per row."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from db.batches import batch_lists
from db.documents import document_lines, documents
from db.model.documents import Document
from db.setup import users
from graph.context import Info


def batch(info: Info, batch_id: int | None) -> Any:
    return info.context.row("batch", batch_id, partial(batch_lists.by_ids, info.context.reach))


def document(info: Info, document_id: int | None) -> Any:
    return info.context.row("document", document_id, partial(documents.by_ids, info.context.reach))


def line(info: Info, line_id: int | None) -> Any:
    return info.context.row("line", line_id, partial(document_lines.by_ids, info.context.reach))


def user(info: Info, user_id: int | None) -> Any:
    return info.context.row("user", user_id, partial(users.by_ids, info.context.caller.tenant_id))


async def documents_in_order(info: Info, ids: Sequence[int]) -> list[Document]:
    rows = {row.id: row for row in await info.context.all(documents.by_ids(info.context.reach, ids))}
    return [rows[each] for each in ids if each in rows]


def follow(lookup: Callable[[Info, Any], Any], attribute: str) -> Callable[..., Any]:
    """A resolver for the row that an attribute of its parent points at."""

    def resolve(root: Any, info: Info) -> Any:
        return lookup(info, getattr(root, attribute))

    return resolve
