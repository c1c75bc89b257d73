"""An entry of the activity log, and who may read it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from db.model.access import Place
from db.model.codes import Code, Role
from db.model.fields import Json


class Action(Code):
    DOCUMENT_CREATED = auto()
    DOCUMENT_CHANGED = auto()
    DOCUMENT_CANCELLED = auto()
    DOCUMENT_REOPENED = auto()
    DOCUMENT_DELETED = auto()
    DOCUMENT_HELD = auto()
    DOCUMENT_RELEASED = auto()
    DOCUMENT_MADE = auto()
    DOCUMENT_CREDITED = auto()
    DOCUMENT_REBILLED = auto()
    DIFFERENCE_DISMISSED = auto()
    DOCUMENT_VOIDED = auto()
    DOCUMENT_POSTED = auto()
    NOTHING_CONFIRMED = auto()
    LINES_DROPPED = auto()
    LINES_RESTORED = auto()
    MAIL_REQUESTED = auto()
    MAIL_SENT = auto()
    BATCH_SUBMITTED = auto()
    BATCH_PAUSED = auto()
    BATCH_RESUMED = auto()
    BATCH_CANCELLED = auto()
    BATCH_RETRIED = auto()
    BATCH_VOIDED = auto()
    BATCH_DELETED = auto()
    BATCH_LINE_DELETED = auto()
    STOCK_SET = auto()
    ACCOUNT_SAVED = auto()
    ITEM_RATE_SAVED = auto()
    EXCHANGE_RATE_SAVED = auto()
    SCHEDULE_SAVED = auto()
    SCHEDULE_DELETED = auto()
    LAYOUT_SAVED = auto()
    LAYOUT_DELETED = auto()
    TENANT_SAVED = auto()
    COMPANY_SAVED = auto()
    COMPANY_DELETED = auto()
    BRANCH_DELETED = auto()
    PERIOD_CLOSED = auto()
    PERIOD_REOPENED = auto()
    SERIES_SAVED = auto()
    CONVERSION_SAVED = auto()
    KEY_CREATED = auto()
    KEY_REVOKED = auto()
    USER_BLOCKED = auto()
    USER_UNBLOCKED = auto()
    WEBHOOK_SAVED = auto()
    WEBHOOK_DELETED = auto()
    WEBHOOK_REDELIVERED = auto()


class Topic(NamedTuple):
    """Where an entry belongs. A reader needs the role, and the place, kind and conversion that it names."""

    company: str | None = None  # None: it takes a reader whom no scope limits
    branch: str | None = None  # None: every branch
    kind: str | None = None
    conversion_key: str | None = None
    batch_id: int | None = None
    role: Role = Role.VIEWER
    scopes: Sequence[Place | Json] | None = None  # having all of these does in place of company and branch
    subject: str | None = None  # what was changed, unless it is a document

    def about(self, *names: object) -> "Topic":
        """Narrows the subject. An entry about a branch's stock is also about each item in it."""
        return self._replace(subject=(self.subject or "") + "".join(f"{name}\n" for name in names))


@dataclass(slots=True)
class Entry:
    tenant_id: int
    user_id: int | None  # None: the server, or its operator
    action: Action
    summary: str
    topic: Topic
    reason: str | None = None
    document_id: int | None = None
    is_listed: bool = True  # False: it shows only with its document, since another entry sums up many such


@dataclass(slots=True)
class ActivityRow:
    id: str
    at: dt.datetime
    user_id: int | None
    action: Action
    summary: str | None  # None in an entry that is read off a document or a mail, which has `facts`
    reason: str | None
    company: str | None
    branch: str | None
    batch_id: int | None
    document_id: int | None
    facts: Json | None
