"""Odoo's sales orders, and each as a Batchwright document."""

from collections.abc import Sequence
from decimal import Decimal

from batchwright_odoo.batchwright import SYSTEM
from batchwright_odoo.common import Record, Unfit
from batchwright_odoo.odoo import Odoo

_ORDER = """name state date_order client_order_ref currency_id partner_invoice_id partner_shipping_id
    payment_term_id fiscal_position_id user_id team_id"""
_LINE = """order_id name product_id product_type product_uom_id price_unit discount tax_ids
    qty_invoiced qty_to_invoice is_downpayment"""
_PARTNER = "commercial_company_name name street street2 city zip state_id country_code vat email_normalized"


def read_orders(odoo: Odoo, ids: Sequence[int]) -> dict[int, Record]:
    """Each with its `lines` by id. Sections, notes and combos' headings bill nothing, and are left out."""
    orders = odoo.find("sale.order", _ORDER, ("id", "in", list(ids)), ("company_id", "=", odoo.company_id))
    for order in orders.values():
        order["lines"] = {}
    own = ("order_id", "in", list(orders)), ("display_type", "=", False)
    for line in odoo.find("sale.order.line", _LINE, *own).values():
        if line["product_type"] != "combo":
            orders[line["order_id"]]["lines"][line["id"]] = line
    return orders


def check_no_down_payment(order: Record) -> None:
    if any(line["is_downpayment"] and line["qty_invoiced"] for line in order["lines"].values()):
        raise Unfit(f"{order['name']} has a down payment, which only an invoice made in Odoo deducts.")


class Translator:
    """Reads what some orders link to, once for all of them."""

    def __init__(self, odoo: Odoo, orders: Sequence[Record]) -> None:
        def linked(model: str, fields: str, records: Sequence[Record], link: str) -> dict[int, Record]:
            return odoo.read(model, fields, [record[link] for record in records if record[link]])

        self._odoo = odoo
        lines = [line for order in orders for line in order["lines"].values()]
        self._products = linked("product.product", "default_code", lines, "product_id")
        self._units = linked("uom.uom", "name", lines, "product_uom_id")
        self._currencies = linked("res.currency", "name", orders, "currency_id")
        self._partners = linked("res.partner", _PARTNER, orders, "partner_invoice_id")
        self._regions = linked("res.country.state", "name", list(self._partners.values()), "state_id")
        tax_ids = [tax_id for line in lines for tax_id in line["tax_ids"]]
        self._taxes = odoo.read("account.tax", "amount amount_type price_include", tax_ids)
        self._instalments = odoo.find("account.payment.term.line", "payment_id delay_type nb_days").values()

    def document(self, order: Record) -> Record:
        """Without its company and branch. It has no lines if nothing is delivered that must be first."""
        check_no_down_payment(order)
        partner, lines = self._partners[order["partner_invoice_id"]], order["lines"].values()
        taxes = [self._taxes[tax_id] for line in lines for tax_id in line["tax_ids"]]
        if len({tax["price_include"] for tax in taxes}) > 1:
            raise Unfit(f"{order['name']} has prices both with and without tax.")
        header = {
            "kind": "SalesOrder",
            "status": "CONFIRMED",
            "number": order["name"],
            "date": self._odoo.day_of(order["date_order"]),
            "currency": self._currencies[order["currency_id"]]["name"],
            "pricesIncludeTax": any(tax["price_include"] for tax in taxes),
            "buyerReference": order["client_order_ref"],
            "account": str(partner["id"]),
            "accountName": partner["commercial_company_name"] or partner["name"],
            "accountAddress": "\n".join(filter(None, [partner["street"], partner["street2"]])),
            "accountCity": partner["city"],
            "accountPostalCode": partner["zip"],
            "accountRegion": partner["state_id"] and self._regions[partner["state_id"]]["name"],
            "accountCountry": partner["country_code"],
            "accountTaxId": partner["vat"],
            "accountEmail": partner["email_normalized"],
            "attributes": {"odooOrderId": order["id"]},
        }
        return {name: value for name, value in header.items() if value} | {
            "paymentDays": self._payment_days(order),
            "lines": [self._line(order, line) for line in lines if _billable(line)],
        }

    def _payment_days(self, order: Record) -> int | None:
        own = [each for each in self._instalments if each["payment_id"] == order["payment_term_id"]]
        return int(own[0]["nb_days"]) if [each["delay_type"] for each in own] == ["days_after"] else None

    def _line(self, order: Record, line: Record) -> Record:
        taxes = [self._taxes[tax_id] for tax_id in line["tax_ids"]]
        if len(taxes) > 1 or any(tax["amount_type"] != "percent" for tax in taxes):
            raise Unfit(f"{order['name']} has a line with several taxes, or with one that is no percentage.")
        if _billable(line) < 0:
            raise Unfit(f"{order['name']} has a line with a negative quantity.")
        count = {"quantity": _text(max(line["qty_invoiced"], 0)), "includesPostedTo": SYSTEM}
        return {
            "number": line["id"],
            "item": self._products[line["product_id"]]["default_code"] or f"odoo-{line['product_id']}",
            "description": line["name"][:1_000],
            "quantity": _text(_billable(line)),
            "unit": self._units[line["product_uom_id"]]["name"],
            "unitPrice": _text(line["price_unit"]),
            "discountPercent": _text(line["discount"]),
            "taxPercent": _text(sum(tax["amount"] for tax in taxes)),
            "stocked": False,  # Odoo keeps the stock
            "convertedElsewhere": [{"pendingQuantityField": "pendingInvoiceQuantity", **count}],
        }


def _billable(line: Record) -> Decimal:
    """What is ordered or, if the product says so, delivered. Never less than Odoo has invoiced."""
    invoiced, whole = line["qty_invoiced"], line["qty_invoiced"] + line["qty_to_invoice"]
    return Decimal(0 if line["is_downpayment"] else whole if whole < 0 else max(whole, invoiced))


def _text(number: Decimal | int) -> str:
    return f"{round(Decimal(number), 6).normalize():f}"
