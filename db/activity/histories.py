"""A document's history.

Only what changes a document later is stored for it. That it was saved, made or e-mailed, and what was made
from it, is read off the documents and mails, so that neither importing nor converting writes any more.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    Text,
    any_,
    case,
    cast,
    func,
    literal_column,
    null,
    select,
    true,
    union_all,
)

from db.activity import lists
from db.activity.lists import ActivityFilter
from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up, only_filtering
from db.core.rows import columns
from db.core.statement import Compiled, Statement
from db.model.access import Reach
from db.model.activity import Action, ActivityRow
from db.model.codes import DocumentStatus
from db.model.kinds import CREDIT_NOTE
from db.tables import activity, document_lines, documents, mails


def _fixed(text: str) -> ColumnElement[str]:
    return literal_column(f"'{text}'::text", Text)


def _facts(*known: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.jsonb_build_object(*(part for each in known for part in (_fixed(each.name), each)))


def _read_off(document: FromClause, **computed: ColumnElement[Any]) -> Select[Any]:
    shown = columns(ActivityRow, document, summary=cast(null(), Text), document_id=document.c.id, **computed)
    return select(*shown, document.c.conversion_key).where(scope.sees(document))


def _origin(document: FromClause) -> Select[Any]:
    own = document.c
    action = case(
        (own.batch_id.is_(None), _fixed(Action.DOCUMENT_CREATED)),
        (own.kind == CREDIT_NOTE, _fixed(Action.DOCUMENT_CREDITED)),
        else_=_fixed(Action.DOCUMENT_MADE),
    )
    return _read_off(
        document,
        id=_fixed("document-") + cast(own.id, Text),
        at=own.created_at,
        user_id=own.created_by,
        action=action,
        reason=own.credit_reason,
        facts=_facts(own.kind, own.number, own.source_number, own.batch_number),
    )


_STORED = lists.rows().add_columns(activity.c.conversion_key)
_SENT = (
    _read_off(
        documents,
        id=_fixed("mail-") + cast(mails.c.id, Text),
        at=mails.c.sent_at,
        user_id=cast(null(), BigInteger),
        action=_fixed(Action.MAIL_SENT),
        reason=cast(null(), Text),
        facts=_facts(documents.c.kind, documents.c.number, mails.c.recipient),
    )
    .select_from(documents.join(mails, looked_up(mails.c.document_id, documents.c.id)))
    .where(mails.c.sent_at.is_not(None))
)

_target, _target_line = documents.alias("target"), document_lines.alias("target_line")
_target_ids = (
    select(_target_line.c.document_id)
    .select_from(
        document_lines.join(_target_line, looked_up(_target_line.c.source_line_id, document_lines.c.id))
    )
    .where(document_lines.c.document_id == documents.c.id)
    .correlate(documents)
)
_credit = documents.alias("credit")
_all_ids = union_all(
    _target_ids, select(_credit.c.id).where(_credit.c.original_id == documents.c.id).correlate(documents)
)
_with_targets = documents.join(_target, _target.c.id == any_(func.array(_all_ids.scalar_subquery())))
_TARGETS_MADE = _origin(_target).select_from(_with_targets).where(scope.sees_document)

_is_void = activity.c.action == Action.DOCUMENT_VOIDED
# The limit keeps it a lookup. As a join, the planner might read all of an index that was once empty.
_void = _STORED.where(activity.c.document_id == _target.c.id, _is_void).limit(1).lateral("void")
_TARGETS_VOIDED = (
    select(_void)
    .select_from(_with_targets.join(_void, true()))
    .where(scope.sees_document, _target.c.status == DocumentStatus.VOID)
)

_history = union_all(
    _STORED.add_columns(activity.c.document_id.label("parent")),
    *(
        part.add_columns(documents.c.id.label("parent"))
        for part in (_origin(documents), _SENT, _TARGETS_MADE, _TARGETS_VOIDED)
    ),
).subquery("history")
_HISTORY = select(*columns(ActivityRow, _history))


def of_documents(reach: Reach) -> Listing[ActivityRow]:
    keys = [_history.c.at, _history.c.id]
    return Listing(_HISTORY, ActivityRow, keys, reach.values, descending=True, parent=_history.c.parent)


def matching(reach: Reach, wanted: ActivityFilter) -> Listing[ActivityRow]:
    own = _history.c
    query = _HISTORY.where(own.parent == wanted.document_id, lists.by_any(own.user_id, wanted.user_ids))
    if wanted.batch_id is not None:
        query = query.where(only_filtering(own.batch_id == wanted.batch_id, scope.allows(own.conversion_key)))
    return replace(of_documents(reach), query=query)


_VOIDS = Compiled(lists.rows().where(activity.c.document_id == any_(scope.ids), _is_void))


def voids(reach: Reach, document_ids: Sequence[int]) -> Statement[ActivityRow]:
    return _VOIDS(**reach.values, ids=document_ids).returning(ActivityRow)
