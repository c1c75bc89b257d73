"""What someone who may only submit may do with a submission and its batches."""

from db.model.batches import BatchRow
from db.model.codes import Reason, Role
from db.model.conversions import ConversionRow
from db.model.fields import Json
from domain.basics.checks import quoted
from domain.basics.errors import refusal
from domain.conversions import crediting, options
from domain.foundation.access.caller import Caller

# Each does more than convert: it writes to a customer, adds stock, or opens an order again.
_OPERATORS_OPTIONS = (options.SEND.key, crediting.RESTOCK.key, crediting.REBILL.key)


def check_options(caller: Caller, definition: ConversionRow, chosen: Json, *path: str) -> None:
    """What an admin has made the definition's default is part of the conversion."""
    if caller.has(Role.OPERATOR):
        return
    for option in options.offered(definition):
        if option.key in _OPERATORS_OPTIONS and chosen.get(option.key) is True and option.default is not True:
            message = f"The option {quoted(option.label)} needs the role OPERATOR."
            raise refusal(Reason.FORBIDDEN, message, *path, option.key)


def may_retry_or_cancel(caller: Caller, batch: BatchRow) -> bool:
    return caller.has(Role.SUBMITTER if batch.created_by == caller.user_id else Role.OPERATOR)
