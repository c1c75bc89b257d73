"""A walk through crediting and correcting an invoice."""

from tests.e2e.console.crediting.steps import SHIPPING, opened, say, shipped
from tests.e2e.console.data import AWKWARD

CHARGES = [SHIPPING, SHIPPING | {"reason": AWKWARD, "amount": "1"}]


async def crediting_tour(console, site, api):
    await opened(console, api, adjustments=CHARGES)
    site.start_worker()
    await console.press("Credit")
    await console.shows("What happened?")
    yield "credit-question"
    await say(console, "Goods came back", "Some of it", "Shipping, £12.00")
    await console.field("Quantity to credit of line 1").fill("1")
    await console.shows("1 credit note for £72.00")
    yield "credit-goods"
    await say(console, "Money is given back")
    await console.field("Amount in GBP, with tax").fill("10")
    await console.shows("1 credit note for £10.00")
    yield "credit-money"
    await console.answer("Credit")
    await console.follow("CN-000001")
    await console.follow("INV-000001")
    await console.shows("Made from")
    yield "credited-invoice"
    await api.save(shipped("45", adjustments=CHARGES))
    await console.follow("SO-1")
    await console.shows("What is billed would now come to")
    yield "billed-difference"
    await console.press("Correct INV-000001")
    await console.shows("1 credit note for")
    yield "credit-wrong"
    await console.answer("Credit")
    await console.shows("Its invoice is being corrected")
    yield "correcting"
