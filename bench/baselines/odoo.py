"""Odoo 19's rate from confirmed sales orders to draft invoices.

Needs Debian, and a PostgreSQL URL on TCP whose role may create databases and is not "postgres". The first
run downloads Odoo and keeps a database `bench_odoo_base` there as a template.
"""

import subprocess
import tempfile
from pathlib import Path

ORDERS = 300

_HERE = Path(__file__).parent
HOME = Path(tempfile.gettempdir()) / "batchwright-bench-odoo"
ENVIRONMENT = {"PYTHONPATH": str(HOME / "deb/usr/lib/python3/dist-packages"), "PYTHONSAFEPATH": "1"}
_TEMPLATE, _DATABASE = "bench_odoo_base", "bench_odoo"


def install() -> None:
    if not (HOME / "ready").exists():
        subprocess.run(["bash", _HERE / "odoo_install.sh", HOME], check=True)


def draft_lines_per_second(server_url: str) -> float:
    def psql(statement: str) -> str:
        return subprocess.check_output(["psql", "-qAt", server_url, "-c", statement], text=True)

    def odoo(orders: int) -> str:
        command = [
            HOME / "venv/bin/python",
            _HERE / "odoo_script.py",
            server_url,
            HOME,
            _DATABASE,
            str(orders),
        ]
        return subprocess.check_output(list(map(str, command)), env=ENVIRONMENT, text=True)

    install()
    try:
        if not psql(f"select 1 from pg_database where datname = '{_TEMPLATE}'"):
            psql(f"create database {_DATABASE} template template0 encoding 'UTF8' lc_collate 'C'")
            odoo(0)
            psql(f"alter database {_DATABASE} rename to {_TEMPLATE}")
        psql(f"create database {_DATABASE} template {_TEMPLATE}")
        return float(odoo(ORDERS))
    finally:
        psql(f"drop database if exists {_DATABASE}")
