"""What a batch's documents come to, and what stock it lacks."""

from decimal import Decimal
from functools import partial
from typing import Any

import strawberry

from db.batches import outcomes
from db.model.batches import BatchRow
from db.model.documents import ZERO
from graph.context import Info
from graph.describe import field
from graph.types.pages import After, First, Pages, paged_within


@strawberry.type(description="A batch's documents in one currency. The amounts leave out void ones.")
class BatchTotal:
    currency: str = field("Its ISO 4217 code.")
    documents: int = field("How many are not void.")
    void_documents: int = field("How many are void.")
    net_amount: Decimal = field("Their net.")
    tax_amount: Decimal = field("Their tax.")
    total_amount: Decimal = field("Net plus tax.", lambda root: root.net_amount + root.tax_amount)


@strawberry.type(description="An item of which a batch's lines got too little.")
class Shortage:
    item: str = field("The item.")
    lines: int = field("How many lines failed for stock, or were converted in part.")
    needed: Decimal = field(
        "What they still need, less what was converted or reserved since.", name="quantity"
    )
    on_hand: Decimal | None = field("The branch's stock now. Null if it has no record of the item.")
    missing_quantity: Decimal = field(
        "How much more it takes. Zero once there is enough.",
        lambda root: max(root.needed - (root.on_hand or ZERO), ZERO),
    )


def totals(root: BatchRow, info: Info) -> Any:
    return info.context.children("batch_id", root.id, partial(outcomes.totals, info.context.reach), "totals")


def shortages(root: BatchRow, info: Info, first: First = 50, after: After = None) -> Pages:
    return paged_within(info, "shortages", outcomes.shortages, root.id, first, after)
