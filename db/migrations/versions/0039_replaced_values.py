"""What lets a correction outlast a later import: an export's details, and the values that saves replaced."""

from alembic import op

revision = "0039"
down_revision = "0038"


def upgrade() -> None:
    op.execute("alter table exported_versions add details jsonb, add paid_steps integer")
    op.execute(
        """create table replaced_values (
            document_id bigint not null references documents (id) on delete cascade, mark bigint not null,
            primary key (document_id, mark))"""
    )
