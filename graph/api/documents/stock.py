"""Stock."""

from decimal import Decimal
from typing import Annotated

import strawberry

from db.documents import stock
from db.documents.stock import PlacedLevel
from db.model.tidying import tidy
from domain.basics import checks, limits
from domain.conversions.stock import set_stock
from domain.documents.saving import inputs
from graph.context import Info
from graph.describe import CompanyCode, argument, field, filled, optional
from graph.types.errors import Answer, Payload, answer
from graph.types.pages import After, Connection, First, Pages, paged
from graph.types.places import Place, new_places_field


@strawberry.type(description="What a branch has of an item.")
class StockLevel:
    company: str = field("The company's code.")
    branch: str = field("The branch's code.")
    item: str = field("The item's code.")
    on_hand: Decimal = field("Never below zero.")


@strawberry.input(description="What a branch has of an item.")
class StockLevelInput:
    company: str = field("The company's code.")
    branch: str = field("The branch's code.")
    item: str = field("The item's code.")
    on_hand: Decimal = field("The new level. Zero or more.")
    expected_on_hand: Decimal | None = optional("Refuse with STOCK_CHANGED unless this is what is stored.")


async def _stock_levels(
    info: Info,
    company: CompanyCode,
    branch: Annotated[str, argument("The branch's code.")],
    items: Annotated[list[str], argument("The items' codes.")],
) -> list[PlacedLevel]:
    limits.at_most(limits.STOCK_LEVELS_IN_SAVE, items, "items", "items")
    items = list(map(tidy, items))
    levels = {
        row.item: row
        for row in await info.context.all(stock.levels(info.context.reach, company, branch, items))
    }
    return [levels[item] for item in dict.fromkeys(items) if item in levels]


def _stock(
    info: Info,
    company: CompanyCode,
    branch: Annotated[str, argument("The branch's code.")],
    search: Annotated[str | None, argument("Part of the item's code, in any case.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    place = checks.code(company, "company"), checks.code(branch, "branch")
    return paged(
        info, stock.of_branch(info.context.reach, *place, checks.text(search, "search")), first, after
    )


async def _set_stock(
    info: Info,
    levels: Annotated[list[StockLevelInput], argument(f"{limits.STOCK_LEVELS_IN_SAVE:,} at most.")],
) -> Answer:
    given = [inputs.StockInput(**filled(level)) for level in levels]
    return await answer(info, set_stock, given)


@strawberry.type(description="The answer to setStock.")
class StockPayload(Payload):
    new_places: list[Place] = new_places_field()


@strawberry.type
class Query:
    stock_levels: list[StockLevel] = field(
        "A branch's stock of those items that have a record.", _stock_levels
    )
    stock: Connection[StockLevel] = field("All of a branch's stock records, by item.", _stock)


@strawberry.type
class Mutation:
    set_stock: StockPayload = field("Sets stock levels, all or none.", _set_stock)
