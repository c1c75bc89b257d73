"""The shipments that a shop's reports have listed for each order."""

from alembic import op

revision = "0038"
down_revision = "0037"


def upgrade() -> None:
    op.execute("alter table exported_versions add shipments jsonb")
