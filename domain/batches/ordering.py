"""Putting a batch's lines into the order in which they must run."""

from db import batch_lines
from db.batch_row import BatchRow
from db.database import Transaction
from domain.conversions import options


async def put_in_order(tx: Transaction, batch: BatchRow) -> None:
    """Lines are staged oldest first, which is enough unless they came in parts or are to be consolidated."""
    consolidates = options.consolidates(batch.options)
    if batch.needs_sorting or consolidates:
        await tx.run(batch_lines.sort(batch.id, by_account=consolidates))
