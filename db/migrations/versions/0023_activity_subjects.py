"""What each activity entry is about, so that a write can be refused if that has changed since it was seen."""

from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.execute("alter table activity add column subject text")
