"""Our invoices and credit notes as the rows of Odoo's import, which prepares nothing by itself."""

from decimal import Decimal
from urllib.parse import quote

from batchwright_odoo.batchwright import odoo_order_id, posting_of
from batchwright_odoo.common import Record, Unfit
from batchwright_odoo.odoo import Odoo
from batchwright_odoo.orders import check_no_down_payment


def is_credit(document: Record) -> bool:
    return bool(document["kind"] == "CreditNote")


def origin(document: Record, line: Record) -> tuple[int | None, int]:
    """The ids in Odoo of the line's order and order line."""
    source = line["sourceLine"]
    if source and is_credit(document):
        source = source["sourceLine"]
    return (odoo_order_id(source["document"]), source["number"]) if source else (None, 0)


def order_ids(document: Record) -> list[int]:
    return list(dict.fromkeys(filter(None, (origin(document, line)[0] for line in document["lines"]))))


def check_postable(document: Record, orders: dict[int, Record], quantity_decimals: int) -> None:
    for line in document["lines"]:
        order_id, line_id = origin(document, line)
        if order_id not in orders or line_id not in orders[order_id]["lines"]:
            raise Unfit(f"Its line for {line['item']} comes from no order line that Odoo has.")
        if (quantity := Decimal(line["quantity"])) != round(quantity, quantity_decimals):
            raise Unfit(f"Odoo keeps quantities to {quantity_decimals} decimals, and this has {quantity}.")
    if is_credit(document):
        if not _credited_move(document):
            raise Unfit("The invoice that it credits is not posted.")
        return
    for order in (orders[each] for each in order_ids(document)):
        if order["state"] != "sale":
            raise Unfit(f"{order['name']} is no longer a confirmed order in Odoo.")
        check_no_down_payment(order)


def rows(odoo: Odoo, journal_id: int, document: Record, orders: dict[int, Record]) -> list[Record]:
    """A row for each line. The first also has the header."""
    own = [orders[each] for each in order_ids(document)]
    key = quote("/".join([str(odoo.company_id), document["company"], document["kind"], document["number"]]))
    header = {
        "id": f"batchwright.{key}",
        "move_type": "out_refund" if is_credit(document) else "out_invoice",
        "journal_id/.id": journal_id,
        "name": document["number"],
        "invoice_date": document["date"],
        "invoice_origin": ", ".join(order["name"] for order in own),
        "ref": document["buyerReference"],
        "reversed_entry_id/.id": is_credit(document) and _credited_move(document),
        # The day that the customer was told wins over the order's terms.
        "invoice_date_due": document["dueDate"] or document["date"],
        "invoice_payment_term_id/.id": not document["dueDate"] and own[0]["payment_term_id"],
        "partner_id/.id": own[0]["partner_invoice_id"],
        "invoice_user_id/.id": own[0]["user_id"],
    }
    for link in ("partner_shipping_id", "currency_id", "fiscal_position_id", "team_id"):
        header[f"{link}/.id"] = own[0][link]
    first, *others = (_line(document, line, orders) for line in document["lines"])
    return [header | first, *others]


def _line(document: Record, line: Record, orders: dict[int, Record]) -> Record:
    order_id, line_id = origin(document, line)
    ordered = orders[order_id or 0]["lines"][line_id]
    # Odoo would offer a linked credit's quantity for invoicing again.
    is_linked = document["rebills"] or not is_credit(document)
    # We round each line, and Odoo only the sum. So it gets the price that gives our amount exactly.
    charged = Decimal(line["quantity"]) * (1 - Decimal(line["discountPercent"]) / 100)
    values = {
        "name": line["description"] or line["item"],
        "product_id/.id": ordered["product_id"],
        "product_uom_id/.id": ordered["product_uom_id"],
        "quantity": line["quantity"],
        "price_unit": str(Decimal(line["amount"]) / charged) if charged else line["unitPrice"],
        "discount": line["discountPercent"],
        "tax_ids/.id": ",".join(map(str, ordered["tax_ids"])),
        "sale_line_ids/.id": is_linked and line_id,
    }
    return {f"invoice_line_ids/{name}": value for name, value in values.items()}


def _credited_move(credit: Record) -> str | None:
    return posting_of(credit["lines"][0]["sourceLine"]["document"]).get("externalId")
