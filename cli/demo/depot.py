"""A depot's night: the warehouse ships, a schedule invoices, and one route's customers sign first."""

import asyncio
import datetime as dt

from cli.demo import sample_data
from db.batches import batch_lists
from db.core.database import Database
from db.model.codes import BatchStatus, Operator
from db.model.conditions import Condition, DocumentFilter
from domain.batches.confirming.inputs import Confirmation, ConfirmedLine
from domain.batches.submit.selection import Selection
from domain.batches.submit.submit import Request, submit
from domain.conversions.built_in import BILLING_DELIVERIES, DELIVERING
from domain.documents.dropping.fates import DROPS, RestFate
from domain.documents.saving.inputs import DocumentInput
from domain.documents.saving.save import save_documents
from domain.foundation.access.caller import Caller
from domain.unattended.schedules.save import save_schedule

_ORDERS = 18
_SIGNING_ROUTE = "Valley"
_OTHER_ROUTES = DocumentFilter(where=(Condition("attributes.route", Operator.NOT_IN, (_SIGNING_ROUTE,)),))
_SIGNED_SHORT = (RestFate.REFUSED, RestFate.REDELIVER, RestFate.KEEP)
_SHORT_BY = 2
_ENDED = (BatchStatus.COMPLETED, BatchStatus.COMPLETED_WITH_ERRORS, BatchStatus.FAILED, BatchStatus.CANCELLED)


async def run_night(db: Database, caller: Caller, stop: asyncio.Event) -> None:
    """Once: a later start finds its batches."""
    if await batch_lists.newest_first(caller.reach, batch_lists.BatchFilter()).count(db):
        return
    await sample_data.set_up(db, caller)
    today = dt.datetime.now(dt.UTC).date()
    orders = sample_data.depot_orders(_ORDERS, today)
    await save_documents(db, caller, orders)
    schedule = {
        "conversion_key": BILLING_DELIVERIES.key,
        "after": DELIVERING.key,
        "label": "Invoice what has left the depot",
        "filter": _OTHER_ROUTES,
    }
    await save_schedule(db, caller, "after-delivery", schedule, can_send=True)

    signing = [n for n, each in enumerate(orders) if each.attributes["route"] == _SIGNING_ROUTE]
    shipments = [
        Confirmation(
            each.number, f"VAN-{n + 1}", date=today, lines=None if n in signing or n % 4 else _short(each)
        )
        for n, each in enumerate(orders)
    ]
    await _confirm(db, caller, DELIVERING.key, shipments, "Loaded on the vans")
    await _finished(db, caller, stop, batches=2)  # with the schedule's
    if stop.is_set():
        return
    signatures = [
        Confirmation(
            f"DN-{n + 1:06}",
            f"SIGNED-{n + 1}",
            date=today,
            lines=_short(orders[n]),
            drop_rest=DROPS.get(fate),
        )
        for n, fate in zip(signing, _SIGNED_SHORT, strict=False)
    ]
    await _confirm(db, caller, BILLING_DELIVERIES.key, signatures, "Signed for")
    await _finished(db, caller, stop, batches=3)


def _short(order: DocumentInput) -> list[ConfirmedLine]:
    """All of it, but for some of its largest line."""
    largest = max(order.lines, key=lambda line: line.quantity)
    return [
        ConfirmedLine(line.quantity - (_SHORT_BY if line is largest else 0), line.number)
        for line in order.lines
    ]


async def _confirm(
    db: Database, caller: Caller, conversion: str, confirmations: list[Confirmation], label: str
) -> None:
    selection = Selection(conversion, confirmations=confirmations)
    await submit(db, caller, Request(selection, f"demo-{conversion}", label=label))


async def _finished(db: Database, caller: Caller, stop: asyncio.Event, *, batches: int) -> None:
    ended = batch_lists.newest_first(caller.reach, batch_lists.BatchFilter(status=_ENDED))
    while not stop.is_set() and await ended.count(db) < batches:
        await asyncio.sleep(0.05)
