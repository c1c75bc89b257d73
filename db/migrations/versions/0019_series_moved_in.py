"""The year in which a series took over from another system."""

from alembic import op

revision = "0019"
down_revision = "0018"

# A year whose count starts after a number that was not made here went on from another system.
FIND_MOVES = """update series s set moved_in_year = (
        select max(case when length(key) = 2 then 2000 + key::int else key::int end)
        from jsonb_each_text(s.starts)
        where key <> 'all' and not exists (
            select from documents d
            where (d.tenant_id, d.kind, d.company) = (s.tenant_id, s.kind, s.company)
                and d.series_run like '%/' || key and d.serial = value::bigint - 1))
    where kind <> '' and yearly_restart"""


def upgrade() -> None:
    op.execute("alter table series add moved_in_year integer")
    op.execute(FIND_MOVES)
