"""Recipients that are chosen when sending, and one connection to the mail server for all workers."""

from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.execute("alter table mails add chosen_recipients text")
    op.execute(
        """create table mail_server (
            id integer primary key,
            holder text not null,
            held_until timestamptz not null,
            outages integer not null default 0,
            paused_until timestamptz,
            paused_at_least_until timestamptz)"""
    )
