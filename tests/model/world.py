"""One tenant and its model, which every step moves together."""

import itertools
from dataclasses import dataclass

from tests.model.books import Books
from tests.model.comparison import compare
from tests.model.documents import BRANCHES, CONVERSIONS, CREDIT_INVOICE, CREDIT_RETURN, FIELD, INVOICE_ORDER
from tests.model.money import MINOR_UNITS

STEPS_BETWEEN_LOOKS = 6  # a look costs several times what a step does


@dataclass(frozen=True)
class Plan:
    """What a history dwells on. A fault that takes several steps shows only where those are frequent."""

    weights: dict
    chunk_size: int
    excludes_errors: bool
    conversions: tuple = (INVOICE_ORDER,)
    consolidating: float = 0  # the share of submissions that do
    staging_limits: tuple = (None,)
    branches: tuple = BRANCHES
    currencies: tuple = tuple(MINOR_UNITS)
    first_orders: int = 3
    first_steps: tuple = ()
    steps: int = 80
    buyers: tuple = (None,)  # their names


class World:
    def __init__(self, site, api, inbox, plan):
        self.site, self.api, self.inbox, self.plan = site, api, inbox, plan
        self.books, self.accepted = Books(), []
        self.told = []  # every confirmation that was sent
        self.unfinished = None  # the submission that waits for more parts
        self.staging_limit = None
        self.serials, self.priorities = itertools.count(1), list(range(100))
        self._taken = itertools.count()

    async def define(self):
        for conversion in CONVERSIONS:
            await self.api.define(
                conversion.key,
                sourceKind=conversion.source_kind,
                targetKind=conversion.target_kind,
                pendingQuantityField=FIELD,
                actionName="invoice",
                checksStock=conversion.takes_stock,
            )
        for conversion in (*CONVERSIONS, CREDIT_INVOICE, CREDIT_RETURN):
            await self.api.define(
                conversion.key, chunkSize=self.plan.chunk_size, excludeErrors=self.plan.excludes_errors
            )
        await self.limit_staging(self.plan.staging_limits[0])

    async def limit_staging(self, limit):
        self.staging_limit = limit
        for conversion in dict.fromkeys(self.plan.conversions):
            await self.api.define(conversion.key, syncStagingLimit=limit)

    def known(self, kind):
        """The documents whose ids a save or a look has given."""
        return [document for document in self.books.of_kind(kind) if document.id]

    async def take(self, step, random):
        print(step.__name__)  # pytest shows the history when it fails
        await step(self, random)
        if next(self._taken) % STEPS_BETWEEN_LOOKS == 0:
            await compare(self.api, self.books)
