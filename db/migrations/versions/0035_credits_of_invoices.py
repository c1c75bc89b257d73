"""What a credit note takes of its invoice, where it is made from a return."""

from alembic import op

revision = "0035"
down_revision = "0034"


def upgrade() -> None:
    op.execute("alter table documents add original_id bigint, add original_date date")
    op.execute("create index documents_by_credited on documents (original_id) where original_id is not null")
    op.execute(
        """alter table document_lines
        add source_quantity numeric, add credited_line_id bigint, add credited_position integer"""
    )
    op.execute("alter table batches add reached_branches jsonb")
