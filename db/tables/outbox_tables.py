"""Events, and the deliveries that tell the outside world of them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.tables.columns import Code, Moment, counter, identity, metadata, optional, required, stamp, tenant


def _attempts() -> list[Column[Any]]:
    """What every delivery from the outbox has."""
    return [
        required("status", Code, default="'PENDING'"),
        counter("attempt_count"),
        optional("next_attempt_at", Moment),  # during an attempt, the end of its lease
        optional("last_attempt_at", Moment),
        optional("response_status", Integer),
        optional("error", Text),
        stamp("created_at"),
    ]


# The outbox: written with the change that it tells of, and given a position once that has committed.
events = Table(
    "events",
    metadata,
    identity(),
    required("tenant_id", Integer),
    optional("position", BigInteger),
    required("type", Code),
    optional("company", Code),
    optional("branch", Code),
    required("document_ids", ARRAY(BigInteger)),
    required("data", JSONB),
    stamp("created_at"),
    Index("events_in_order", "tenant_id", "position", unique=True),
)

event_heads = Table(
    "event_heads",
    metadata,
    tenant(),
    counter("position", BigInteger),  # the last one given out
    PrimaryKeyConstraint("tenant_id"),
)

mails = Table(
    "mails",
    metadata,
    identity(),
    required("tenant_id", Integer),
    required("document_id", BigInteger),
    required("batch_id", BigInteger),  # that made the document
    required("is_latest", Boolean, default="true"),  # of its document's mails
    required("token", Code, default="(gen_random_uuid())::text"),  # the unique part of its Message-ID
    *_attempts(),
    optional("recipient", Text),
    optional("message_id", Text),
    optional("content", LargeBinary),  # the whole message, made once and the same in every attempt
    counter("handovers"),  # how often the server was given it and did not say no
    optional("sent_at", Moment),
    optional("chosen_recipients", Text),  # in place of its buyer's
    required("was_refused", Boolean, default="false"),  # ever, for good, at its buyer's address
    Index("mails_by_document", "document_id", "id"),
    Index("mails_by_batch", "batch_id", "id"),
    Index(
        "mails_due",
        "tenant_id",
        "next_attempt_at",
        "id",
        postgresql_where=text("next_attempt_at is not null"),
    ),
)

# One row, once a mail has been due.
mail_server = Table(
    "mail_server",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("holder", Text),  # the worker that may send
    required("held_until", Moment),
    counter("outages"),  # in a row
    optional("paused_until", Moment),
    optional("paused_at_least_until", Moment),  # however often someone asks to send
)

webhooks = Table(
    "webhooks",
    metadata,
    identity(),
    tenant(),
    required("url", Text),
    optional("label", Text),
    required("event_types", ARRAY(Text)),
    required("active", Boolean),
    required("secret", Text),
    optional("previous_secret", Text),
    optional("previous_secret_expires_at", Moment),
    required("position", BigInteger),  # events up to here have their deliveries
    optional("throttled_until", Moment),
    stamp("created_at"),
    optional("company", Code),
    optional("branch", Code),
    optional("conversion", Code),
    Index("webhooks_by_tenant", "tenant_id", "id"),
)

webhook_deliveries = Table(
    "webhook_deliveries",
    metadata,
    identity(),
    required("webhook_id", BigInteger, ForeignKey("webhooks.id", ondelete="CASCADE")),
    required("event_id", BigInteger),
    optional("first_ordinal", Integer),  # of the event's documents that it tells of; null for all
    optional("last_ordinal", Integer),
    # Random, so that a database restored from a backup never repeats one for another event.
    required("message_id", Code, default="('msg_'::text || gen_random_uuid())"),
    *_attempts(),
    Index("webhook_deliveries_in_order", "webhook_id", "id"),
    Index(
        "webhook_deliveries_due",
        "webhook_id",
        "next_attempt_at",
        "id",
        postgresql_where=text("next_attempt_at is not null"),
    ),
    Index("webhook_deliveries_ended", "last_attempt_at", postgresql_where=text("next_attempt_at is null")),
)

webhook_attempts = Table(
    "webhook_attempts",
    metadata,
    identity(),
    required("delivery_id", BigInteger, ForeignKey("webhook_deliveries.id", ondelete="CASCADE")),
    stamp("started_at"),
    optional("response_status", Integer),
    optional("error", Text),
    Index("webhook_attempts_in_order", "delivery_id", "id"),
)
