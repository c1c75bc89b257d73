"""Bringing every order that is open on either side up to date in Batchwright."""

import logging
from collections.abc import Collection, Sequence

from batchwright_odoo.batchwright import SAVE, Batchwright
from batchwright_odoo.common import Record, Unfit, groups
from batchwright_odoo.odoo import Odoo
from batchwright_odoo.orders import Translator, read_orders

ORDERS_AT_ONCE = 50

log = logging.getLogger(__name__)


def sync_orders(ours: Batchwright, odoo: Odoo, branch: str, disputed: Collection[int]) -> None:
    """`disputed` are orders with an invoice that Odoo would not take. Voiding that must find a true count."""
    open_here = ours.open_orders()
    waiting = ("state", "=", "sale"), ("qty_to_invoice", ">", 0), ("company_id", "=", odoo.company_id)
    open_there = {line["order_id"] for line in odoo.find("sale.order.line", "order_id", *waiting).values()}
    ids = sorted({*open_here, *open_there, *disputed})
    for group in groups(ids, ORDERS_AT_ONCE):
        _sync(ours, odoo, branch, group, open_here)
    log.info("Compared %d orders.", len(ids))


def _sync(ours: Batchwright, odoo: Odoo, branch: str, ids: Sequence[int], open_here: dict[int, str]) -> None:
    confirmed = [order for order in read_orders(odoo, ids).values() if order["state"] == "sale"]
    translator = Translator(odoo, confirmed)
    documents: dict[int, Record] = {}
    unfit: dict[int, str] = {}
    for order in confirmed:
        try:
            if (document := translator.document(order))["lines"]:
                documents[order["id"]] = document | {"company": ours.company, "branch": branch}
        except Unfit as why:
            unfit[order["id"]] = str(why)
    ended = [each for each in ids if each not in documents and each not in unfit]

    answer = ours.ask(SAVE, documents=list(documents.values()))
    for rejected in answer["rejected"]:
        unfit[list(documents)[int(rejected["path"][1])]] = rejected["message"]
    # After the save, so that nothing is invoiced as it was before its cancellation.
    reopened = ours.reopen_own([each["id"] for each in answer["documents"] if each["status"] == "CANCELLED"])
    ignored = [each["message"] for each in answer["ignored"] if each["documentId"] not in reopened]
    # What we hold of an unfit order is out of date, so it must not be invoiced.
    ours.hold([open_here[each] for each in unfit if each in open_here])
    standing = ours.cancel([open_here[each] for each in ended if each in open_here])
    for odoo_id, message in unfit.items():
        log.warning("%s It is %s.", message, "put on hold" if odoo_id in open_here else "left to Odoo")
    for message in (*ignored, *standing):
        log.warning("%s", message)
