"""The example of docs/partners.md, exactly as it is printed."""

import re

from tests.support.builders import order
from tests.support.repository import ROOT

PAGE = (ROOT / "docs/partners.md").read_text()
EXAMPLE = re.search(r"## Reporting a shipment\n.*?```graphql\n(.*?)```", PAGE, re.DOTALL)[1]


async def test_a_submitter_reports_a_shipment_in_one_call(api, site):
    await api.stocked(order("SO-1042"))
    warehouse = await site.user(api, "SUBMITTER")
    site.start_worker()

    async def report():
        answer = (await warehouse.raw(EXAMPLE)).data.submitConversion
        assert answer.errors == answer.receipt.rejectedRecords == answer.receipt.ignoredConfirmations == []
        (batch,) = answer.receipt.batches
        return batch.whenFinished

    while not (batch := await report()).isFinished:  # as the page says, for a slow server
        pass

    assert (batch.status, batch.problems) == ("COMPLETED", [])
    assert batch.resultDocuments.nodes == [
        {"number": "INV-000001", "sourceNumber": "SO-1042", "reference": "SHIP-77", "totalAmount": "14.00"}
    ]
    assert await report() == batch
    assert len(await api.documents()) == 1
