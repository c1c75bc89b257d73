"""Runs in Odoo's virtualenv, with Odoo as a library. Run as: SERVER_URL HOME DATABASE ORDERS.

With no orders it installs the sales module. Otherwise it prints the lines a second to draft invoices.
"""

import os
import sys
import time
from typing import Any
from urllib.parse import urlparse

import odoo.init  # noqa: F401
from odoo import api, tools
from odoo.modules.registry import Registry

LINES_PER_ORDER = 5
WARM_UP_ORDERS = 10


def stay_offline(event: str, arguments: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):  # libpq is C, so PostgreSQL stays in reach
        raise OSError("the network is off")


def confirmed_orders(env: Any, partners: Any, products: Any, count: int) -> Any:
    def lines(order: int) -> list[Any]:
        chosen = (products[(order + n) % len(products)] for n in range(LINES_PER_ORDER))
        return [(0, 0, {"product_id": p.id, "product_uom_qty": n}) for n, p in enumerate(chosen, 1)]

    values = [{"partner_id": partners[n % len(partners)].id, "order_line": lines(n)} for n in range(count)]
    orders = env["sale.order"].with_context(tracking_disable=True).create(values)
    orders.action_confirm()
    env.cr.commit()
    env.cr.execute("analyze")
    env.cr.commit()
    env.invalidate_all()
    return orders.with_env(env)


def draft_rate(env: Any, count: int) -> float:
    service = {"type": "service", "invoice_policy": "order", "taxes_id": env.company.account_sale_tax_id.ids}
    partners = env["res.partner"].create([{"name": f"Customer {n}"} for n in range(50)])
    products = env["product.product"].create(
        [{"name": f"Item {n}", "list_price": 10 + n, **service} for n in range(20)]
    )
    for size in (WARM_UP_ORDERS, count):
        orders = confirmed_orders(env, partners, products, size)
        started = time.perf_counter()
        orders._create_invoices(grouped=True, final=True)
        env.cr.commit()
        seconds = time.perf_counter() - started
    assert len(orders.invoice_ids.invoice_line_ids) == count * LINES_PER_ORDER
    return count * LINES_PER_ORDER / seconds


def main(server_url: str, home: str, database: str, orders: str) -> None:
    sys.addaudithook(stay_offline)
    url = urlparse(server_url)
    quiet = ["-c", os.devnull, "-D", f"{home}/data", "--no-http", "--max-cron-threads=0", "--log-level=error"]
    server = ["--db_host", url.hostname, "--db_port", str(url.port or 5432), "-r", url.username]
    tools.config.parse_config([*quiet, *server, "-w", url.password or ""], setup_logging=True)
    if orders == "0":
        Registry.new(database, update_module=True, install_modules=["sale_management"], new_db_demo=False)
        return
    with Registry(database).cursor() as cursor:
        print(draft_rate(api.Environment(cursor, api.SUPERUSER_ID, {}), int(orders)))


main(*sys.argv[1:])
