"""An edit finds no billed difference in what an earlier release billed at the order's own prices."""

import pytest

from domain.documents.corrections.review import review
from tests.upgrade.release import FIRST, SECOND

BILLED = """select distinct d.tenant_id, d.id from documents d
    join document_lines l on l.document_id = d.id join pools p on p.line_id = l.id and p.converted > 0
    where d.kind = 'SalesOrder'"""
DIFFERENCES = """select number, amount::text from billed_differences
    join documents on id = document_id where amount <> 0 order by 1"""


@pytest.mark.parametrize("release", [FIRST, SECOND], ids=["first", "second"])
async def test_billed_orders_have_none(as_dumped):
    billed = await as_dumped.sql(BILLED)
    async with as_dumped.db.transaction() as tx:
        for tenant_id, order_id in billed:
            await review(tx, tenant_id, {order_id: None})

    assert len(billed) > 1
    assert [tuple(row) for row in await as_dumped.sql(DIFFERENCES)] == []
