"""Finding definitions that would each take the stock of the same unit."""

from collections.abc import Collection, Iterable
from itertools import combinations
from typing import NamedTuple

from db.model.conversions import ConversionRow
from db.model.kinds import traits
from domain.basics.errors import invalid
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.registry import stock_use


class TakenTwice(NamedTuple):
    keys: tuple[str, str]

    @property
    def message(self) -> str:
        return (
            f"{' and '.join(self.keys)} would each take the stock of the same unit. "
            "Switch off one of them, or its stock check."
        )


def taken_twice(definitions: Iterable[ConversionRow]) -> list[TakenTwice]:
    """The active pairs in which one follows the other, or which get one line from different pools."""
    steps = [d for d in definitions if d.active and d.target_kind and d.pending_quantity_field]
    takers = {d.key: _way_to(d, steps) for d in steps if stock_use(d) is StockUse.TAKES}
    return [
        TakenTwice((one, other))
        for one, other in combinations(sorted(takers), 2)
        if one in takers[other] or other in takers[one] or _have_forked(takers[one], takers[other])
    ]


def _way_to(last: ConversionRow, steps: Collection[ConversionRow]) -> dict[str, ConversionRow]:
    """By key, the step and all that can bring it a unit. Goods that have come back begin a new way."""
    passing = [
        d for d in steps if stock_use(d) is not StockUse.ADDS and not traits(d.target_kind or "").is_credit
    ]
    way = {last.key: last}
    while True:
        kinds = {step.source_kind for step in way.values()}
        if not (earlier := {d.key: d for d in passing if d.target_kind in kinds and d.key not in way}):
            return way
        way |= earlier


def _have_forked(one: dict[str, ConversionRow], other: dict[str, ConversionRow]) -> bool:
    return any(
        own.source_kind == theirs.source_kind and own.pending_quantity_field != theirs.pending_quantity_field
        for own in one.values()
        for theirs in other.values()
    )


def check_taken_once(before: Iterable[ConversionRow], after: Iterable[ConversionRow]) -> None:
    """Looks only at the pairs that a change makes, so that stored ones can be mended one by one."""
    if new := set(taken_twice(after)) - set(taken_twice(before)):
        raise invalid(min(new).message, "input")
