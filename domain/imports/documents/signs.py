"""Returns and stock corrections, which a list of sales tells from orders only by their signs."""

from collections.abc import Sequence
from decimal import Decimal

from db.model.documents import ZERO
from domain.imports.entries import Nature
from domain.imports.reading.assembler import Values

_LINE_FIGURES = ("quantity", "unit_price", "amount")


def settle(head: Values, lines: Sequence[Values]) -> Nature:
    """Afterwards no quantity of a sale or a return is negative, and no amount of a return."""
    for line in lines:
        if (line.get("quantity") or 0) < 0 or (line.get("amount") or line.get("unit_price") or 0) < 0:
            break
    else:
        return Nature.PLAIN
    worths = [*map(_worth, lines), head.get("shipping_amount") or ZERO]
    if not any(worths):
        return Nature.STOCK_CORRECTION
    if max(worths) > 0:
        for line in lines:
            _move_sign_to_price(line)
        return Nature.PLAIN
    for line in lines:
        if (line.get("quantity") or 0) > 0:
            line.setdefault("stocked", False)  # money goes back, and no goods
        line.update({name: abs(line[name]) for name in _LINE_FIGURES if line.get(name)})
    for values in (head, *lines):
        values.update(
            {name: abs(v) for name, v in values.items() if name.endswith(("_amount", "_total")) and v}
        )
    return Nature.RETURN


def _worth(line: Values) -> Decimal:
    amount: Decimal | None = line.get("amount")
    return (line.get("quantity") or ZERO) * (line.get("unit_price") or ZERO) if amount is None else amount


def _move_sign_to_price(line: Values) -> None:
    """A negative quantity with a positive amount could mean either, so saving refuses it."""
    if (line.get("quantity") or 0) < 0 and (line.get("amount") or 0) <= 0:
        line["quantity"], line["stocked"] = -line["quantity"], False
        if price := line.get("unit_price"):
            line["unit_price"] = -abs(price) if line.get("amount") else -price
