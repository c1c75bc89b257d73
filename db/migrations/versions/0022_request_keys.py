"""The calls that came with a request key, so that a repeat of one is recognised."""

from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.execute(
        """create table request_keys (
            user_id bigint not null references users (id), digest bytea not null, outcome jsonb not null,
            primary key (user_id, digest))"""
    )
