"""A select-all that delivers leaves the orders that are wanted after the next day."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace

from db.core.session import Session
from db.model.access import Reach
from db.model.conditions import Condition, Match, Period
from db.model.conversions import ConversionRow
from db.search import finding, tallies
from domain.conversions.built_in import DELIVERING

_NEXT_DAY = dt.timedelta(days=1)


def due_days(
    definition: ConversionRow, conditions: Iterable[Condition], dated: Iterable[Period]
) -> tuple[Period, ...]:
    """None for any other conversion, and where a condition names the delivery date itself."""
    if definition.key != DELIVERING.key or any(each.field == "deliveryDate" for each in conditions):
        return ()
    return tuple(replace(period, last=period.last + _NEXT_DAY) for period in dated)


async def count_left(session: Session, reach: Reach, definition: ConversionRow, match: Match) -> int:
    if not match.due:
        return 0
    found = finding.sources_of(reach, definition, replace(match, due=()))
    return await session.one(tallies.count_not_due(found, match.due))
