"""Deliveries that tell of part of an event, and endpoints that have asked for a pause."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("throttled_until", sa.DateTime(timezone=True)))
    op.add_column("webhook_deliveries", sa.Column("first_ordinal", sa.Integer()))
    op.add_column("webhook_deliveries", sa.Column("last_ordinal", sa.Integer()))
