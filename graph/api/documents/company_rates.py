"""Item rates and exchange rates."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any

import strawberry

from db.setup import company_rates
from domain.basics import checks, limits
from domain.documents.saving.company_rates import EXCHANGE_RATES, ITEM_RATES, RateList, save_rates
from graph.context import Info
from graph.describe import argument, field, filled, optional
from graph.types.errors import Answer, Payload, answer
from graph.types.pages import After, Connection, First, Pages, paged
from graph.types.places import Place, new_places_field

CompanyCode = Annotated[str, argument("The company's code.")]
_AT_MOST = f"{limits.RATES_IN_SAVE:,} at most."


@strawberry.type(description="The tax rate of an item, for lines that state none.")
class ItemRate:
    company: str = field("The company's code.")
    item: str = field("The item's code.")
    country: str | None = field("The tax country. Null: the company's.")
    tax_percent: Decimal = field("From 0 to 100.")


@strawberry.input(description="The tax rate of an item, for lines that state none.")
class ItemRateInput:
    company: str = field("The company's code.")
    item: str = field("The item's code.")
    country: str | None = optional("The tax country. Left out: the company's.")
    tax_percent: Decimal | None = optional("From 0 to 100. Null or left out removes the rate.")


@strawberry.type(description="A month's exchange rate, for documents that give none.")
class ExchangeRate:
    company: str = field("The company's code.")
    currency: str = field("An ISO 4217 code.")
    month: dt.date = field("Its first day.")
    rate: Decimal = field("Units of the company's currency for one of this.")


@strawberry.input(description="A month's exchange rate, for documents that give none.")
class ExchangeRateInput:
    company: str = field("The company's code.")
    currency: str = field("An ISO 4217 code.")
    month: dt.date = field("Any of its days.")
    rate: Decimal | None = optional(
        "Units of the company's currency for one of this. Null or left out removes the rate."
    )


def _item_rates(
    info: Info,
    company: CompanyCode,
    search: Annotated[str | None, argument("Part of the item's code, in any case.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    wanted = checks.code(company, "company"), checks.text(search, "search")
    return paged(info, company_rates.by_item(info.context.reach, *wanted), first, after)


def _exchange_rates(
    info: Info,
    company: CompanyCode,
    search: Annotated[str | None, argument("Part of the currency's code, in any case.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    wanted = checks.code(company, "company"), checks.text(search, "search")
    return paged(info, company_rates.by_month(info.context.reach, *wanted), first, after)


async def _save(info: Info, rates: RateList[Any], inputs: Sequence[object]) -> Answer:
    given = [rates.shape(**filled(each)) for each in inputs]
    return await answer(info, save_rates, rates, given)


async def _save_item_rates(info: Info, rates: Annotated[list[ItemRateInput], argument(_AT_MOST)]) -> Answer:
    return await _save(info, ITEM_RATES, rates)


async def _save_exchange_rates(
    info: Info, rates: Annotated[list[ExchangeRateInput], argument(_AT_MOST)]
) -> Answer:
    return await _save(info, EXCHANGE_RATES, rates)


@strawberry.type(description="The answer to saveItemRates.")
class ItemRatesPayload(Payload):
    new_places: list[Place] = new_places_field()


@strawberry.type(description="The answer to saveExchangeRates.")
class ExchangeRatesPayload(Payload):
    new_places: list[Place] = new_places_field()


@strawberry.type
class Query:
    item_rates: Connection[ItemRate] = field(
        "A company's item rates by item and country, if you may see all its branches.", _item_rates
    )
    exchange_rates: Connection[ExchangeRate] = field(
        "A company's exchange rates, latest month first, if you may see all its branches.", _exchange_rates
    )


@strawberry.type
class Mutation:
    save_item_rates: ItemRatesPayload = field("Sets or removes item rates, all or none.", _save_item_rates)
    save_exchange_rates: ExchangeRatesPayload = field(
        "Sets or removes exchange rates, all or none.", _save_exchange_rates
    )
