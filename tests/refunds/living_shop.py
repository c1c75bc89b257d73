"""A shop whose orders go on changing, and what its exports say of them at any moment."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from tests.imports import random_orders
from tests.imports.random_orders import Line, Order, cents, random_order

RATES = {f"ITEM{n}": Decimal(percent) for n, percent in enumerate([19, 19, 19, 7, 7, 7])}


@dataclass
class Sold:
    order: Order
    changed_at: str
    refunded: Decimal = Decimal(0)
    returned: Counter = field(default_factory=Counter)  # units, by item
    is_cancelled: bool = False

    @property
    def kept(self):
        return 0 if self.is_cancelled else self.order.total - self.refunded


class Shop:
    refunds = edits = True

    def __init__(self, random):
        self.random, self.sold = random, {}

    def live(self, now):
        """One thing happens."""
        random = self.random
        open_ = [each for each in self.sold.values() if each.kept or self.refunds]
        if not open_ or random.random() < 0.3:
            order = random_order(random, len(self.sold) + 1, "DE", RATES)
            sold = self.sold[order.number] = Sold(order, now)
        else:
            sold, events = random.choice(open_), [self.cancel]
            events += [self.refund_money, self.refund_units] * 3 + [self.refund_all] if self.refunds else []
            events += [self.add_item, self.add_units] if self.edits else []
            if not sold.is_cancelled or self.refunds:
                (self.refund_all if sold.is_cancelled else random.choice(events))(sold)
        sold.changed_at = now
        self.rows(sold)  # which works out its total

    def pay_back(self, sold, amount):
        sold.refunded = min(sold.refunded + amount, sold.order.total)

    def refund_money(self, sold):
        self.pay_back(sold, cents(sold.kept * Decimal(self.random.randint(1, 60)) / 100))

    def refund_units(self, sold):
        at = self.random.randrange(len(sold.order.lines))
        line, (_, net, tax) = sold.order.lines[at], sold.order.parts[at]
        if left := line.quantity - sold.returned[line.item]:
            sold.returned[line.item] += (units := self.random.randint(1, left))
            self.pay_back(sold, cents((net + tax) * units / line.quantity))

    def refund_all(self, sold):
        self.pay_back(sold, sold.order.total)

    def cancel(self, sold):
        sold.is_cancelled = True
        if self.refunds and self.random.random() < 0.5:
            self.refund_all(sold)

    def add_item(self, sold):
        if others := sorted(RATES.keys() - {line.item for line in sold.order.lines}):
            item, price = self.random.choice(others), Decimal(self.random.randint(300, 9_000)) / 100
            sold.order.lines.append(Line(item, RATES[item], 1, price, Decimal(0), Decimal(0)))

    def add_units(self, sold):
        self.random.choice(sold.order.lines).quantity += 1

    def rows(self, sold):
        sold.order.parts = []
        return self.write(sold)

    def export(self, first=1):
        return [row for number, each in self.sold.items() if int(number) >= first for row in self.rows(each)]


class Shopify(Shop):
    def write(self, sold):
        head, *rest = random_orders.shopify(sold.order)
        status = {sold.order.total: "refunded", 0: "paid"}.get(sold.refunded, "partially_refunded")
        head |= {"Financial Status": status, "Refunded Amount": sold.refunded}
        return [head | {"Cancelled at": "yes" if sold.is_cancelled else ""}, *rest]


class WooCommerce(Shop):
    def write(self, sold):
        sold.order.shipping_percent = max(RATES.values())  # its shipping has one tax class
        rows = random_orders.woocommerce(sold.order)
        status = "Refunded" if sold.refunded == sold.order.total else "Completed"
        for row in rows:
            row["Quantity (- Refund)"] -= sold.returned[row["SKU"]]
            row["Order Status"] = "Cancelled" if sold.is_cancelled else status
            row["Order Refund Amount"] = sold.refunded
            row |= {"Modification Date": sold.changed_at} if self.edits else {}
        return rows

    def add_item(self, sold):
        if sold.kept:  # a refunded order is closed to edits
            super().add_item(sold)

    def add_units(self, sold):
        if sold.kept:
            super().add_units(sold)


class UndatedWooCommerce(WooCommerce):
    """Nothing would tell the order of two edits."""

    edits = False


class Amazon(Shop):
    refunds = edits = False

    def write(self, sold):
        status = {"order-status": "Cancelled" if sold.is_cancelled else "Shipped"}
        emptied = {"quantity": 0, "item-price": ""} if sold.is_cancelled else {}
        stamp = {"last-updated-date": sold.changed_at}
        return [row | status | emptied | stamp for row in random_orders.amazon(sold.order)]
