"""Random histories, taken through the API and compared with the model as they go.

A new field goes into documents.py, money.py, steps/order_steps.py and the tables in comparison.py. A new
kind of document is a `Conversion` there, and a new step is a function with a weight here.
"""

from random import Random

import pytest

from tests.batches.steps import one_chunk_a_turn
from tests.model import laws
from tests.model.comparison import compare
from tests.model.documents import (
    CONVERSIONS,
    CREDIT_INVOICE,
    CREDIT_RETURN,
    DELIVER_ORDER,
    INVOICE_NOTE,
    INVOICE_ORDER,
    REBILL,
    RESTOCK,
    RESTOCK_RETURN,
)
from tests.model.steps import (
    batch_steps,
    delivery_steps,
    mail_steps,
    order_steps,
    return_steps,
    stock_steps,
    submit_steps,
)
from tests.model.world import Plan, World

SEEDS = range(1)  # raise it for a longer search
USUAL = {
    order_steps.save_order: 3,
    order_steps.edit_line: 4,
    order_steps.change_account: 1,
    order_steps.move_order: 1,
    order_steps.add_or_remove_line: 1,
    order_steps.hold_or_release: 1,
    order_steps.delete_order: 1,
    stock_steps.count_stock: 3,
    stock_steps.void: 2,
    submit_steps.submit: 4,
    submit_steps.submit_instalment: 3,
    submit_steps.submit_part: 2,
    submit_steps.submit_again: 1,
    submit_steps.select_all: 1,
    batch_steps.take_turn: 12,
    batch_steps.work: 1,
    batch_steps.cancel: 1,
    batch_steps.retry: 3,
    batch_steps.pause_or_resume: 1,
    batch_steps.delete_batch: 1,
    batch_steps.delete_batch_line: 1,
    mail_steps.ask_to_send: 1,
}
PLANS = {
    "instalments": Plan(
        USUAL | {submit_steps.submit_instalment: 8, stock_steps.count_stock: 5},
        chunk_size=3,
        excludes_errors=False,
    ),
    "parts": Plan(
        USUAL
        | {submit_steps.submit_part: 14, submit_steps.submit: 1, submit_steps.change_staging_limit: 3}
        | {order_steps.save_order: 6, order_steps.move_order: 2, order_steps.delete_order: 2},
        chunk_size=50,
        excludes_errors=True,
        consolidating=0.3,
        staging_limits=(0, 0, 2, None),
        first_orders=6,
    ),
    "consolidation": Plan(
        USUAL
        | {order_steps.change_account: 8, batch_steps.retry: 6, batch_steps.work: 4}
        | {submit_steps.submit_instalment: 0, submit_steps.select_all: 3, stock_steps.count_stock: 5},
        chunk_size=1,
        excludes_errors=True,
        consolidating=1,
        branches=("NORTH",),
        currencies=("GBP", "GBP", "GBP", "JPY"),
        first_orders=10,
    ),
    "chains": Plan(
        USUAL
        | {stock_steps.void: 5, stock_steps.count_stock: 6, batch_steps.work: 4}
        | {submit_steps.select_all: 3, submit_steps.change_staging_limit: 1},
        chunk_size=50,
        excludes_errors=False,
        conversions=(*CONVERSIONS, DELIVER_ORDER, INVOICE_NOTE, INVOICE_NOTE),
        consolidating=0.4,
        staging_limits=(None, 1),
        currencies=("GBP", "KWD"),
        first_orders=5,
    ),
    "credits": Plan(
        USUAL
        | {stock_steps.void: 6, stock_steps.count_stock: 6, batch_steps.work: 10}
        | {submit_steps.submit: 10, submit_steps.submit_instalment: 8, submit_steps.select_all: 2}
        | {return_steps.rebill: 3},
        chunk_size=50,
        excludes_errors=True,
        conversions=(*CONVERSIONS, CREDIT_INVOICE, RESTOCK, REBILL, REBILL),
        consolidating=0.3,
        branches=("NORTH",),
        first_orders=5,
    ),
    "returns": Plan(
        {order_steps.save_order: 1, order_steps.edit_line: 3, order_steps.add_or_remove_line: 1}
        | {return_steps.save_return: 3, return_steps.credit_a_return: 10, return_steps.correct_invoice: 3}
        | {return_steps.rebill: 2, stock_steps.void: 5, stock_steps.count_stock: 2}
        | {submit_steps.submit: 4, submit_steps.submit_instalment: 3, submit_steps.select_all: 3}
        | {batch_steps.work: 5, batch_steps.retry: 2, batch_steps.cancel: 1, order_steps.hold_or_release: 1},
        chunk_size=50,
        excludes_errors=True,
        conversions=(*CONVERSIONS, INVOICE_ORDER, CREDIT_INVOICE, REBILL, CREDIT_RETURN, RESTOCK_RETURN),
        branches=("NORTH",),
        currencies=("GBP",),
        first_steps=(stock_steps.fill_shelves, return_steps.invoice_most),
        first_orders=4,
        steps=50,
    ),
    "deliveries": Plan(
        {order_steps.save_order: 2, order_steps.edit_line: 2, order_steps.add_or_remove_line: 1}
        | {delivery_steps.confirm: 12, delivery_steps.drop: 4, delivery_steps.restore: 3}
        | {stock_steps.void: 5, stock_steps.count_stock: 4, order_steps.hold_or_release: 1}
        | {submit_steps.submit: 1, submit_steps.submit_instalment: 1, submit_steps.select_all: 2}
        | {batch_steps.take_turn: 4, batch_steps.work: 6, batch_steps.retry: 3, batch_steps.cancel: 1}
        | {batch_steps.delete_batch: 1, batch_steps.delete_batch_line: 1},
        chunk_size=50,
        excludes_errors=True,
        conversions=(*CONVERSIONS, DELIVER_ORDER, INVOICE_NOTE, REBILL),
        branches=("NORTH",),
        first_steps=(stock_steps.fill_shelves,),
        first_orders=5,
    ),
    "mail": Plan(
        dict.fromkeys([order_steps.change_account, order_steps.move_order, order_steps.delete_order], 1)
        | {order_steps.save_order: 2, order_steps.change_buyer: 10, mail_steps.change_accounts_address: 7}
        | {submit_steps.submit: 5, submit_steps.select_all: 3, batch_steps.work: 8}
        | {stock_steps.count_stock: 6, stock_steps.void: 1}
        | {mail_steps.ask_to_send: 3, mail_steps.meet_an_outage: 5, mail_steps.deliver: 5},
        chunk_size=50,
        excludes_errors=True,
        conversions=(INVOICE_ORDER, INVOICE_ORDER, REBILL),
        consolidating=0.8,
        branches=("NORTH",),
        currencies=("GBP",),
        first_orders=10,
        buyers=("Ada", "Ada", "Ben", None),
    ),
}


@pytest.fixture
def settings(inbox):
    return inbox.settings


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)
async def test_quantities_stock_and_money_follow_the_model(site, api, inbox, monkeypatch, plan, seed):
    one_chunk_a_turn(monkeypatch)  # so that steps fall between chunks
    world, random = World(site, api, inbox, plan), Random(seed)
    await world.define()
    opening = [order_steps.save_order] * plan.first_orders + [stock_steps.count_stock] * len(plan.branches)
    opening += [mail_steps.change_accounts_address] * 2 + [*plan.first_steps]

    for step in opening + random.choices(list(plan.weights), list(plan.weights.values()), k=plan.steps):
        await world.take(step, random)
    await world.take(batch_steps.work, random)

    await compare(api, world.books)
    await laws.check_exports(api, world.books)
    await world.take(mail_steps.ask_to_send, random)
    await world.take(mail_steps.deliver, random)
