"""The built-in actions, and those that installed packages add."""

from functools import cache
from importlib.metadata import entry_points

import structlog

from db.model.conversions import ConversionRow
from domain.conversions.actions.api import Action, StockUse
from domain.conversions.actions.copy import Copy, Credit, Receive
from domain.conversions.actions.invoice import Invoice

ENTRY_POINT_GROUP = "batchwright.actions"
BUILT_IN: dict[str, Action] = {"invoice": Invoice(), "credit": Credit(), "receive": Receive(), "copy": Copy()}

log = structlog.get_logger()


@cache
def installed() -> dict[str, Action]:
    plug_ins = {}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            action = entry.load()()
            if not isinstance(action, Action):
                raise TypeError(f"{entry.value} is not a subclass of Action")
            plug_ins[entry.name] = action
        except Exception:  # one broken package must not stop the other conversions
            log.exception("action_not_loaded", action=entry.name)
    return plug_ins | BUILT_IN


def find(name: str | None) -> Action | None:
    return installed().get(name or "")


def runs_in_bulk(definition: ConversionRow) -> bool:
    action = find(definition.action_name)
    return bool(action and action.bulk and definition.bulk_execution)


def stock_use(definition: ConversionRow) -> StockUse:
    action = find(definition.action_name)
    if action is None or (action.stock_use is StockUse.TAKES and not definition.checks_stock):
        return StockUse.NONE
    return action.stock_use
