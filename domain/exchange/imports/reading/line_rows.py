"""Which rows of a document make its lines."""

import re

from db.model.documents import ZERO
from domain.basics import checks
from domain.exchange.imports.errors import Note
from domain.exchange.imports.reading.assembler import Assembler, Values

_BREAKS = re.compile(r"[\x00-\x20]+")
_OF_A_LINE = ("item", "description", "quantity", "unit_price", "amount")


def _is_priced(line: Values) -> bool:
    return "unit_price" in line or "amount" in line


def has_money(line: Values) -> bool:
    return _is_priced(line) or bool(line.get("tax_amount") or line.get("shipping_amount"))


def add_up_promotions(lines: dict[int, Values]) -> None:
    """A line's second promotion has a row of its own, with nothing else."""
    above = None
    for number, line in list(lines.items()):
        if above is None or not line.get("discount_amount") or any(name in line for name in _OF_A_LINE):
            above = line
        else:
            above["discount_amount"] = (above.get("discount_amount") or ZERO) + line["discount_amount"]
            del lines[number]


def drop_idle(reader: Assembler, head: Values, lines: dict[int, Values], notes: list[Note]) -> bool:
    """Returns whether all are idle. Then they stay."""
    is_checked = head.get("stated_total") is not None
    if not (is_checked or reader.shop or "lineCancelled" in reader.mapping.given):
        return False
    idle = {
        row: why for row, line in lines.items() if (why := _why_idle(line, is_checked, bool(reader.shop)))
    }
    if len(idle) == len(lines):
        return True
    for number, why in idle.items():
        del lines[number]
        notes.append(Note(number, None, f"It makes no line, since {why}.", head.get("number")))
    return False


def _why_idle(line: Values, is_checked: bool, is_of_shop: bool) -> str | None:
    """Saving checks a stated total, which proves that no amount went with the row."""
    if line.pop("cancelled", False):
        return "it is cancelled"
    if is_of_shop and line.get("quantity") == 0 and not line.get("amount"):
        return "its quantity is zero"
    if not is_checked:
        return None
    proof = "" if is_of_shop else ", and the rest adds up to the stated total"  # or else a shop's is held
    if "item" not in line and "description" not in line:
        return f"it names no item{proof}"
    if not (line.get("quantity") or line.get("amount")):
        return f"it has no quantity{proof}"
    return "it has no price" if is_of_shop and not _is_priced(line) else None


def complete(reader: Assembler, lines: dict[int, Values]) -> None:
    is_numbered = any("number" in line for line in lines.values())
    for position, (row, line) in enumerate(lines.items(), 1):
        reader.require(reader.line, line, row)
        if "item" not in line and (description := line.get("description")):
            line["item"], line["stocked"] = _as_item(description), line.get("stocked", False)
        if is_numbered and "number" not in line:
            reader.fault(row, "line", "Other lines of the document have a number, but not this.")
        line.setdefault("number", position)


def _as_item(description: str) -> str:
    item = _BREAKS.sub(" ", description)
    return item if len(item) <= checks.CODE_LENGTH else item[: checks.CODE_LENGTH - 1] + "…"
