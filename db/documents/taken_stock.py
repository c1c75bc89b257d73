"""Where along its chain a line's stock was taken."""

from collections.abc import Sequence

from db.core.statement import Statement, sql


def taken_earlier(line_ids: Sequence[int]) -> Statement[int]:
    """Those of the lines that go back to a document which took their stock, and none has added it since."""
    return sql(
        """with recursive up as (
            select id as line_id, source_line_id, 0 as stock_sign from document_lines where id = any($ids)
            union all
            select up.line_id, l.source_line_id, coalesce(d.stock_sign, 0) + 0 from up
            join document_lines l on l.id = any(array[up.source_line_id])
            join documents d on d.id = any(array[l.document_id]) where up.stock_sign = 0)
        select line_id from up where stock_sign < 0""",
        ids=line_ids,
    ).returning(int)
