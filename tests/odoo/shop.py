"""What people do in Odoo: they sell, and sometimes invoice."""


class Shop:
    def __init__(self, odoo):
        self.odoo = odoo

    async def open(self):
        self.customers = await self.odoo.create(
            "res.partner",
            *({"name": f"Customer {n}", "street": f"{n} Quay", "city": "Hull"} for n in range(8)),
        )
        self.taxes = [await self.tax(20), await self.tax(5.5)]
        self.products = [await self.product(f"ITEM-{n}", taxes_id=[self.taxes[n % 2]]) for n in range(6)]
        return self

    async def tax(self, percent, **values):
        tax = {"name": f"{percent}% {values}", "amount": percent, "type_tax_use": "sale", **values}
        return (await self.odoo.create("account.tax", tax))[0]

    async def product(self, code, **values):
        product = {"name": code.title(), "default_code": code, "invoice_policy": "order", **values}
        return (await self.odoo.create("product.product", product))[0]

    def line(self, quantity=10, price=2, product=0, **values):
        return {
            "product_id": self.products[product],
            "product_uom_qty": quantity,
            "price_unit": price,
        } | values

    async def sell(self, *orders, **values):
        """Confirmed orders, each given as a list of lines. Returns their ids."""
        given = [
            {"partner_id": self.customers[n % 8], "order_line": [(0, 0, line) for line in lines], **values}
            for n, lines in enumerate(orders)
        ]
        ids = await self.odoo.create("sale.order", *given)
        await self.odoo.call("sale.order", "action_confirm", ids=ids)
        return ids

    async def invoice(self, order_id, first_quantity=None, **wizard):
        """With Odoo's own dialog: all that is left, or only so much of the first line."""
        dialog = "sale.advance.payment.inv"
        ids = await self.odoo.create(dialog, {"sale_order_ids": [order_id], **wizard})
        action = await self.odoo.call(dialog, "create_invoices", ids=ids)
        if first_quantity:
            own = ("move_id", "=", action.res_id), ("display_type", "=", "product")
            first, *_ = await self.odoo.find("account.move.line", "id", *own)
            change = {"invoice_line_ids": [(1, first.id, {"quantity": first_quantity})]}
            await self.odoo.call("account.move", "write", ids=[action.res_id], vals=change)
        await self.odoo.call("account.move", "action_post", ids=[action.res_id])
        return action.res_id

    async def order_lines(self, *domain):
        fields = "order_id product_uom_qty qty_invoiced"
        goods = ("display_type", "=", False), ("is_downpayment", "=", False)
        return await self.odoo.find("sale.order.line", fields, *goods, *domain)

    async def our_moves(self, *states):
        fields = """name state move_type posted_before invoice_date invoice_date_due partner_id payment_state
            amount_untaxed amount_tax amount_total"""
        return await self.odoo.find(
            "account.move", fields, ("journal_id.code", "=", "BW"), ("state", "in", states)
        )
