"""The orders of a run, and the harness's own record of what must come of them."""

from collections import Counter, deque
from decimal import ROUND_HALF_UP, Decimal

from tests.support.builders import COMPANY, line, order

BRANCHES = ("NORTH", "SOUTH", "WEST")
ITEMS = [f"ITEM-{n}" for n in range(40)]
SCARCE = "SAFFRON"  # bought only after it is sold, so that there are always failed lines to retry
OPENING_STOCK = 10_000_000
SIDE_COMPANY = "SIDE"  # no clerk or schedule touches its orders


class Ledger:
    def __init__(self, api, random):
        self._api, self._random = api, random
        self.lines = 0
        self.recent = deque(maxlen=150)  # what the clerks compete for
        self.due = {}  # order number -> each line's "quantity net", once all of it is converted
        self.stock = Counter()  # (company, branch, item) -> on hand by then
        self._count = 0

    async def open_stock(self):
        for place in [(SIDE_COMPANY, BRANCHES[0]), *((COMPANY, branch) for branch in BRANCHES)]:
            await self._api.stock(*place, **dict.fromkeys(ITEMS, OPENING_STOCK))
            self.stock.update({(*place, item): OPENING_STOCK for item in ITEMS})

    async def sell(self, lines):
        """Save orders with at least this many lines, and purchase orders for their scarce ones."""
        sales = []
        while lines > 0:
            items = self._random.choices([SCARCE, *ITEMS], k=self._random.randint(1, 19))
            sales.append(self._order(items, branch=self._random.choice(BRANCHES)))
            lines -= len(items)
        purchases = []
        for branch in BRANCHES:
            sold = (each for sale in sales if sale["branch"] == branch for each in sale["lines"])
            if wanted := sum(int(each["quantity"]) for each in sold if each["item"] == SCARCE):
                bought = line(wanted, SCARCE)
                purchases.append(order(self._number(), bought, kind="PurchaseOrder", branch=branch))
        saved = await self._save(sales + purchases)
        self.recent.extend(saved[: len(sales)])

    async def sell_aside(self, count, trick=None, lines=5):
        """Orders of the side company. With a `trick`, the middle one can never be converted."""
        sales = [self._order(ITEMS[:lines], company=SIDE_COMPANY) for _ in range(count)]
        if trick:
            sales[count // 2]["attributes"] = {"trick": trick}
        return await self._save(sales)

    def _number(self):
        self._count += 1
        return f"ORDER-{self._count}"

    def _order(self, items, **fields):
        draw = self._random.randint
        lines = [line(draw(1, 12), item, Decimal(draw(1, 99_999)) / 1000, taxPercent="20") for item in items]
        return order(self._number(), *lines, account=f"ACCOUNT-{draw(1, 30)}", **fields)

    async def _save(self, documents):
        for document in documents:
            if "attributes" not in document:
                self._enter(document)
        return (await self._api.do("saveDocuments", "documents { id }", documents=documents)).documents

    def _enter(self, document):
        sign, due = 1 if document["kind"] == "PurchaseOrder" else -1, []
        for each in document["lines"]:
            quantity = int(each["quantity"])
            net = (quantity * Decimal(each["unitPrice"])).quantize(Decimal("0.01"), ROUND_HALF_UP)
            due.append(f"{quantity} {net}")
            self.stock[document["company"], document["branch"], each["item"]] += sign * quantity
        self.due[document["number"]] = ", ".join(due)
        self.lines += len(due)
