"""The command. A round posts first, so that the counts which it then syncs include what it has posted."""

import argparse
import logging
import os
import time

from batchwright_odoo.batchwright import Batchwright
from batchwright_odoo.common import Trouble, Unfit
from batchwright_odoo.odoo import Odoo
from batchwright_odoo.posting import post_documents
from batchwright_odoo.syncing import sync_orders

SETTINGS = ("BATCHWRIGHT_URL", "BATCHWRIGHT_API_KEY", "ODOO_URL", "ODOO_DATABASE", "ODOO_API_KEY")
JOURNAL_CODE_LENGTH = 5  # Odoo cuts a longer one

log = logging.getLogger("batchwright_odoo")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="batchwright-odoo",
        description="Posts Batchwright's invoices in Odoo, and brings Odoo's open orders to Batchwright.",
        epilog=f"It reads {', '.join(SETTINGS)}.",
    )
    parser.add_argument("--company", required=True, help="the company's code in Batchwright")
    parser.add_argument("--branch", required=True, help="the branch that gets the orders")
    parser.add_argument(
        "--journal", default="BW", help="the code of a sales journal for us alone (default: BW)"
    )
    parser.add_argument("--retry", action="store_true", help="also try the documents that have failed")
    parser.add_argument("--every", type=float, metavar="SECONDS", help="keep going, with this pause")
    arguments = parser.parse_args()
    if missing := [name for name in SETTINGS if not os.environ.get(name)]:
        parser.error(f"set {', '.join(missing)}")
    if arguments.every is not None and not arguments.every > 0:
        parser.error("--every must be above zero")
    if not 0 < len(arguments.journal) <= JOURNAL_CODE_LENGTH:
        parser.error(f"--journal must have 1 to {JOURNAL_CODE_LENGTH} characters")
    return arguments


def main() -> None:
    arguments = _arguments()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    url, key, *odoo_settings = (os.environ[name] for name in SETTINGS)
    ours, retry = Batchwright(url, key, arguments.company), arguments.retry
    odoo = Odoo(*odoo_settings)
    while True:
        try:
            disputed = post_documents(ours, odoo, arguments.journal, retry=retry)
            retry = False
            sync_orders(ours, odoo, arguments.branch, disputed)
        except (Trouble, Unfit) as error:
            log.error("%s", error)
            if not arguments.every:
                raise SystemExit(1) from error
        if not arguments.every:
            return
        time.sleep(arguments.every)
