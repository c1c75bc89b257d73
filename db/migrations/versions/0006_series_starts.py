"""Series whose year begins in any month, and years that begin at a number of their own."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("series", sa.Column("year_start_month", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("series", sa.Column("starts", JSONB(), nullable=False, server_default=sa.text("'{}'")))
