"""The delivery notes whose confirmation was rejected."""

from alembic import op

revision = "0044"
down_revision = "0043"


def upgrade() -> None:
    op.execute(
        """create table rejected_confirmations (
            source_id bigint not null references documents on delete cascade,
            field text collate "C" not null,
            primary key (source_id, field)
        )"""
    )
