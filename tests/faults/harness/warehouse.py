"""A warehouse and its drivers, who send overlapping files of confirmations again and again.

Each order is of 10 units. One is dropped by hand, 6 and 3 are shipped, and of the 6 only 4 are signed for.
"""

from tests.deliveries.confirming import shipped
from tests.deliveries.dropping import LOST, REDELIVER, REFUSED
from tests.documents.steps import BILLING, DELIVERING
from tests.faults.harness.ledger import DEPOT_COMPANY, OPENING_STOCK
from tests.support.builders import BRANCH, codes, order, pick

RECENT = 12
# What becomes of the 2 that are not signed for, and then how many units are invoiced and have left the stock.
FATES = [(LOST, 7, 9), (REFUSED, 7, 7), (REDELIVER, 9, 9)]


class Warehouse:
    def __init__(self, cluster, api, ledger, random):
        self._cluster, self._api, self._ledger, self._random = cluster, api, ledger, random
        self.due = {}  # order number -> what is dropped, its delivery notes, and what is invoiced
        self._rests, self._saved = {}, []

    async def open_stock(self):
        await self._api.stock(DEPOT_COMPANY, TEA=OPENING_STOCK)
        self._ledger.stock[DEPOT_COMPANY, BRANCH, "TEA"] = OPENING_STOCK
        await self._take_order()

    async def send_files(self):
        await self._take_order()
        batches = await self._ship(self._some(self._saved))
        batches += await self._sign(self._some(await self._made("DeliveryNote", "FIRST")))
        if batches and self._random.random() < 0.3:
            payload = await self._api.control("cancelBatch", self._random.choice(batches))
            assert set(codes(payload.errors)) <= {"BATCH_FINISHED", "BATCH_BUSY"}, payload.errors
        if (invoices := await self._made("Invoice", "SIGNED")) and self._random.random() < 0.3:
            await self._api.do("voidDocuments", documentIds=[str(self._some(invoices)[0]["id"])])

    async def finish(self, rest):
        """What goes back to an order stays pending there."""
        await rest()
        await self._ship(self._saved)
        await rest()
        await self._sign(await self._made("DeliveryNote", "FIRST"))
        await self._api.try_submit(conversion=BILLING, allMatching={})
        await rest()

    def _some(self, documents):
        recent = documents[-RECENT:]
        return self._random.sample(recent, (len(recent) + 1) // 2)

    async def _take_order(self):
        number = f"DEPOT-{len(self.due) + 1}"
        self._rests[number], invoiced, gone = self._random.choice(FATES)
        self.due[number] = [1, ["FIRST 6", "SECOND 3"], invoiced]
        self._ledger.stock[DEPOT_COMPANY, BRANCH, "TEA"] -= gone
        (saved,) = await self._api.save(order(number, company=DEPOT_COMPANY))
        lines = [pick(saved.lines.nodes[0], 1)]
        await self._api.do("dropLines", conversion=DELIVERING, lines=lines, requestKey=number)
        self._saved.append(saved)

    async def _made(self, kind, reference):
        return await self._cluster.sql(
            """select id, number, source_number from documents
            where kind = $1 and reference = $2 and status <> 'VOID' order by id""",
            kind,
            reference,
        )

    async def _ship(self, orders):
        parcels = ("FIRST", 6), ("SECOND", 3)
        file = [shipped(reference, each.number, TEA=units) for each in orders for reference, units in parcels]
        return await self._send(DELIVERING, file)

    async def _sign(self, notes):
        file = [
            shipped("SIGNED", x["number"], TEA=4, dropRest=self._rests[x["source_number"]]) for x in notes
        ]
        return await self._send(BILLING, file) if file else []

    async def _send(self, conversion, confirmations):
        payload = await self._api.try_submit(conversion=conversion, confirmations=confirmations)
        rejected = payload.receipt.rejectedRecords if payload.receipt else payload.errors
        assert set(codes(rejected)) <= {"BATCH_BUSY"}, rejected
        return payload.receipt.batches if payload.receipt else []
