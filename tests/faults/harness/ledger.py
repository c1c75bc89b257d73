"""The orders of a run, and the harness's own record of what must come of them."""

from collections import Counter, deque
from decimal import ROUND_HALF_UP, Decimal

from tests.invoicing.steps import allowance, charge
from tests.support.builders import COMPANY, line, order

BRANCHES = ("NORTH", "SOUTH", "WEST")
ITEMS = [f"ITEM-{n}" for n in range(40)]
SCARCE = "SAFFRON"  # bought only after it is sold, so that there are always failed lines to retry
OPENING_STOCK = 10_000_000
SIDE_COMPANY = "SIDE"  # no clerk or schedule touches its orders
DEPOT_COMPANY = "DEPOT"  # its orders are the warehouse's
SHIPPING, PERCENT_OFF = Decimal("4.95"), 10
REFUND = Decimal("0.05")  # less than any line, so that no corrected order falls below zero
_PLACED, _EDITED = "2026-03-02T08:00:00Z", "2026-03-02T09:00:00Z"  # a save that arrives late undoes no edit
ADJUSTMENTS = [allowance(percent=str(PERCENT_OFF)), charge(str(SHIPPING))]


def _in_pence(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Ledger:
    def __init__(self, api, random):
        self._api, self._random = api, random
        self.lines = 0
        self.recent = deque(maxlen=150)  # what the clerks compete for
        self.due = {}  # order number -> each line's "quantity amount", once all of it is converted
        self.adjusted = {}  # order number -> its charges less its allowances
        self.stock = Counter()  # (company, branch, item) -> on hand by then, but for what credits restock
        self.refunds = set()  # the numbers of the returns that ask for REFUND
        self._unedited = deque(maxlen=150)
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
        self._unedited.extend(sales)

    async def sell_more(self):
        """Adds a line to an order that is probably billed by now."""
        if self._unedited:
            sale = self._unedited.popleft()
            more = {"number": len(sale["lines"]) + 1} | self._line(self._random.choice(ITEMS))
            self._enter(sale, -1)
            await self._save([sale | {"lines": [*sale["lines"], more], "sourceUpdatedAt": _EDITED}])

    async def take_back(self, originals):
        """Saves a return for each (number, item): one unit of that, or money where it is None."""
        returns = []
        for original, item in originals:
            own = line(1, item, REFUND) if item else line(1, "REFUND", REFUND, stocked=False)
            terms = {"kind": "SalesReturn", "originalNumber": original, "pricesIncludeTax": True}
            returns.append(order(self._number(), own, **terms))
            self.refunds.add(returns[-1]["number"])
        return (await self._api.do("saveDocuments", "documents { id }", documents=returns)).documents

    async def sell_aside(self, count, trick=None, lines=5):
        """Orders of the side company. With a `trick`, the middle one can never be converted."""
        sales = [self._order(ITEMS[:lines], company=SIDE_COMPANY) for _ in range(count)]
        if trick:
            sales[count // 2]["attributes"] = {"trick": trick}
        return await self._save(sales)

    def _number(self):
        self._count += 1
        return f"ORDER-{self._count}"

    def _line(self, item):
        draw = self._random.randint
        return line(draw(1, 12), item, Decimal(draw(100, 99_999)) / 1000, taxPercent="20")

    def _order(self, items, **fields):
        draw = self._random.randint
        lines, fields = map(self._line, items), fields | {"sourceUpdatedAt": _PLACED}
        terms = {"pricesIncludeTax": draw(1, 3) == 1, "adjustments": ADJUSTMENTS if draw(1, 3) == 1 else []}
        return order(self._number(), *lines, account=f"ACCOUNT-{draw(1, 30)}", **terms, **fields)

    async def _save(self, documents):
        for document in documents:
            if "attributes" not in document:
                self._enter(document)
        return (await self._api.do("saveDocuments", "documents { id number }", documents=documents)).documents

    def _enter(self, document, times=1):
        """With -1, it takes off an earlier version."""
        sign, due, value = 1 if document["kind"] == "PurchaseOrder" else -1, [], 0
        for each in document["lines"]:
            quantity = int(each["quantity"])
            amount = _in_pence(quantity * Decimal(each["unitPrice"]))
            due.append(f"{quantity} {amount}")
            value += amount
            self.stock[document["company"], document["branch"], each["item"]] += times * sign * quantity
        self.due[document["number"]] = ", ".join(due)
        if document.get("adjustments"):
            self.adjusted[document["number"]] = SHIPPING - _in_pence(value * PERCENT_OFF / 100)
        self.lines += times * len(due)
