"""Orders made from known rates, and written as each shop writes them, with that shop's rounding."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

DAY = "2026-12-02"


@dataclass
class Line:
    item: str
    percent: Decimal
    quantity: int
    price: Decimal  # with tax
    shipping: Decimal  # its part of the order's, where the shop has such parts
    discount: Decimal

    @property
    def gross(self):
        return self.quantity * self.price


@dataclass
class Order:
    number: str
    country: str
    lines: list[Line]
    shipping_percent: Decimal | None  # None: shipping follows the lines
    has_details: bool  # the export has the shop's optional columns
    parts: list = field(default_factory=list)  # the truth: each percent, net and tax, once it is written

    @property
    def shipping(self):
        return sum(line.shipping for line in self.lines)

    @property
    def discount(self):
        return sum(line.discount for line in self.lines)

    @property
    def tax(self):
        return sum(tax for *_, tax in self.parts)

    @property
    def total(self):
        return sum(net + tax for _, net, tax in self.parts)

    def taxed(self, gross, percent, units=1):
        """Notes an amount whose tax is rounded for each of so many units. Returns its net and tax."""
        tax = cents(gross / units * percent / (100 + percent)) * units
        self.parts.append((percent, gross - tax, tax))
        return gross - tax, tax

    def by_value(self, amount, values=None):
        values = values or [line.gross for line in self.lines]
        shares = [cents(amount * value / sum(values)) for value in values[1:]]
        return [amount - sum(shares), *shares]

    def ship(self, values=None):
        """Notes the shipping, and returns its net."""
        if self.shipping_percent is not None:
            return self.taxed(self.shipping, self.shipping_percent)[0]
        shares = zip(self.by_value(self.shipping, values), self.lines, strict=True)
        return sum(self.taxed(share, line.percent)[0] for share, line in shares)

    def breakdown(self):
        found = defaultdict(lambda: [0, 0])
        for percent, net, tax in self.parts:
            found[percent] = [found[percent][0] + net, found[percent][1] + tax]
        return {percent: figures for percent, figures in found.items() if any(figures)}


def cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def random_order(random, number, country, rates):
    """`rates` is by item."""

    def amount(least, most):
        return Decimal(random.randint(least, most)) / 100

    is_shipped, is_discounted = random.random() < 0.6, random.random() < 0.3
    lines = [
        Line(
            item,
            rates[item],
            random.choice([1, 1, 1, 2, 3, 12]),
            amount(300, 9_000),
            amount(100, 600) if is_shipped else Decimal(0),
            amount(10, 250) if is_discounted and random.random() < 0.7 else Decimal(0),
        )
        for item in random.sample(sorted(rates), random.choice([1, 1, 2, 2, 3, 4]))
    ]
    shipping_percent = random.choice([None, max(rates.values())])
    return Order(str(number), country, lines, shipping_percent, random.random() < 0.5)


def shopify(order):
    """Prices include tax, which is rounded for each line and named by its rate."""
    for line, discount in zip(order.lines, order.by_value(order.discount), strict=True):
        order.taxed(line.gross - discount, line.percent)
    order.ship()
    head = {"Currency": "EUR", "Financial Status": "paid", "Shipping Country": order.country}
    head |= {"Shipping": order.shipping, "Discount Amount": order.discount}
    head |= {"Taxes": order.tax, "Total": order.total}
    for n, (percent, (_, tax)) in enumerate(order.breakdown().items(), 1):
        head |= {f"Tax {n} Name": f"{order.country} VAT {percent}%", f"Tax {n} Value": tax}
    return [
        {"Name": order.number, "Created at": f"{DAY} 10:00:00 +0100", "Lineitem sku": line.item}
        | {"Lineitem quantity": line.quantity, "Lineitem price": line.price}
        | (head if line is order.lines[0] else {})
        for line in order.lines
    ]


def woocommerce(order):
    """Amounts are net and after discounts, and a unit's price is rounded."""
    figures = [order.taxed(line.gross - line.discount, line.percent) for line in order.lines]
    shipping = order.ship([net + tax for net, tax in figures])
    head = {"Order Number": order.number, "Order Status": "Completed", "Order Date": f"{DAY} 10:00"}
    head |= {"Country Code (Shipping)": order.country, "Order Shipping Amount": shipping}
    head["Cart Discount Amount"] = cents(sum(x.discount * 100 / (100 + x.percent) for x in order.lines))
    head |= {"Order Total Tax Amount": order.tax, "Order Total Amount": order.total}
    return [
        head
        | {"SKU": line.item, "Quantity (- Refund)": line.quantity, "Item Cost": cents(net / line.quantity)}
        | ({"Order Line Tax": tax, "Order Line Total": net} if order.has_details else {})
        for line, (net, tax) in zip(order.lines, figures, strict=True)
    ]


def amazon(order):
    """Each line has its own shipping and discount at its own rate, and tax is rounded for each unit."""
    return [
        {"amazon-order-id": order.number, "purchase-date": f"{DAY}T10:00:00+00:00", "currency": "EUR"}
        | {"ship-country": order.country, "sku": line.item, "quantity": line.quantity}
        | {"item-price": line.gross, "item-promotion-discount": line.discount}
        | {"item-tax": order.taxed(line.gross - line.discount, line.percent, line.quantity)[1]}
        | {"shipping-price": line.shipping, "shipping-tax": order.taxed(line.shipping, line.percent)[1]}
        for line in order.lines
    ]


def _without_tax(order, discount):
    """The file shows no tax, and by law shipping and discounts follow the goods."""
    for line, extra in zip(order.lines, order.by_value(order.shipping - discount), strict=True):
        order.taxed(line.gross + extra, line.percent)


def ebay(order):
    _without_tax(order, 0)
    head = {"Sales Record Number": order.number, "Sale Date": "02-Dec-26", "Ship To Country": order.country}
    sums = {"Shipping And Handling": f"€{order.shipping}", "Total Price": f"€{order.total}"}
    return [
        head
        | {"Item Title": line.item, "Quantity": line.quantity, "Sold For": f"€{line.price}"}
        | (sums | {"Seller Collected Tax": "€0.00"} if line is order.lines[0] else {})
        for line in order.lines
    ]


def etsy(order):
    _without_tax(order, order.discount)
    head = {"Order ID": order.number, "Sale Date": "12/02/26", "Currency": "EUR", "Order Sales Tax": 0}
    sums = {"Order Shipping": order.shipping, "Discount Amount": order.discount}
    return [
        head
        | {"Item Name": line.item, "Quantity": line.quantity, "Price": line.price, "Item Total": line.gross}
        | {"Ship Country": order.country}
        | (sums if line is order.lines[0] else {})
        for line in order.lines
    ]


def odoo(order):
    """Prices are net, and tax is rounded for each line."""
    order.parts = [(x.percent, x.gross, cents(x.gross * x.percent / 100)) for x in order.lines]
    head = {"Order Reference": order.number, "Order Date": DAY, "Customer/Country": order.country}
    head |= {"Taxes": order.tax, "Total": order.total}
    return [
        (head if line is order.lines[0] else {})
        | {"Order Lines/Product": line.item, "Order Lines/Quantity": line.quantity}
        | {"Order Lines/Unit Price": line.price}
        | {"Order Lines/Taxes": f"{line.percent}%" if order.has_details else ""}
        for line in order.lines
    ]


SHOPS = shopify, woocommerce, amazon, ebay, etsy, odoo
