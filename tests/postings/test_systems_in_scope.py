"""A system exists only for those who see one of its postings."""

import pytest

from tests.invoicing.steps import invoiced
from tests.postings.steps import post, posting, record, to_post
from tests.postings.test_still_to_post import backlogs
from tests.support.builders import COMPANY, ONLY_NORTH, RECEIVING, line, order

COUNT = {"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "0"}


@pytest.mark.parametrize("elsewhere", [{"company": "RIVAL"}, {"branch": "SOUTH"}], ids=["company", "branch"])
async def test_no_answer_names_a_system_that_only_others_post_to(api, site, elsewhere):
    await invoiced(api, order("SO-1"), order("SO-2"))
    ours, also_ours, theirs = await invoiced(api, order("SO-3", **elsewhere))
    await post(api, ours)
    await post(api, theirs, system="Secret", externalId="1")
    clerk = await site.user(api, scopes=ONLY_NORTH)

    assert await backlogs(clerk) == [("erp", 1, 0)]
    assert await to_post(clerk, "secret") == await to_post(clerk, "Secret") == [ours.number, also_ours.number]
    await clerk.save(order("SO-4", line(convertedElsewhere=[COUNT | {"includesPostedTo": "secret"}])))
    await post(clerk, ours, system="secret", externalId="2")

    await post(api, also_ours, system="Secret", externalId="3")  # the clerk's spelling blocks nobody
    (refused,) = (await record(api, posting(also_ours, "SECRET"))).errors
    assert 'differs from "Secret"' in refused.message
    wanted = {"company": COMPANY, "notPostedTo": "ERP"}
    _, message = await clerk.error_of("documents", "totalCount", kind="Invoice", filter=wanted)
    assert 'differs from "erp"' in message


async def test_a_system_that_has_only_unseen_kinds_is_not_named(api, site):
    await post(api, *await invoiced(api, order("SO-1")))
    buyer = await site.user(api, conversions=[RECEIVING])

    assert await backlogs(buyer) == []
    assert await to_post(buyer, "ERP") == []
