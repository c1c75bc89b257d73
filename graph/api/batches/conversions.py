"""Definitions, and what their filters offer."""

from typing import Annotated, Any

import strawberry

from db.model.conversions import ConversionRow
from db.setup import conversions
from domain.conversions import rules
from domain.conversions.actions import registry
from domain.conversions.save import save_conversion
from domain.conversions.stock_once import TakenTwice, taken_twice
from domain.conversions.usable import is_usable
from graph.context import Info
from graph.describe import argument, field, filled
from graph.types.batches.conversions import (
    Conversion,
    ConversionInput,
    FilterValue,
    RuleMatch,
    StockTakenTwice,
    to_changes,
)
from graph.types.errors import Answer, Payload, answer
from graph.types.filters import ConditionInput, ConversionKey, Filter, to_conditions, to_filter
from graph.types.pages import First, check_first


async def _conversions(
    info: Info, include_inactive: Annotated[bool, argument("Also those that cannot be used now.")] = False
) -> list[ConversionRow]:
    every = await info.context.all(conversions.visible(info.context.reach))
    return [row for row in every if include_inactive or is_usable(row)]


def _conversion(info: Info, key: ConversionKey) -> Any:
    return info.context.first(conversions.by_key(info.context.reach, key))


async def _stock_taken_twice(info: Info) -> list[TakenTwice]:
    return taken_twice(await info.context.all(conversions.visible(info.context.reach)))


def _filter_values(
    info: Info,
    conversion: ConversionKey,
    field: Annotated[str, argument("The field, as in a condition.")],
    filter: Filter = None,
    search: Annotated[str | None, argument("Part of the value or its label.")] = None,
    first: First = 50,
) -> Any:
    check_first(first)
    return rules.offered_values(
        info.context, info.context.reach, conversion, field, to_filter(filter), search, first
    )


def _rule_matches(
    info: Info,
    conversion: ConversionKey,
    filter: Filter = None,
    filter_rules: Annotated[list[ConditionInput] | None, argument("Left out: the definition's.")] = None,
) -> Any:
    own = None if filter_rules is None else to_conditions(filter_rules)
    return rules.rule_matches(info.context, info.context.reach, conversion, to_filter(filter), own)


async def _save(info: Info, input: Annotated[ConversionInput, argument("The definition.")]) -> Answer:
    expected = filled(input).get("expected_version")
    return await answer(info, save_conversion, input.key, to_changes(input), expected)


@strawberry.type(description="The answer to saveConversion.")
class ConversionPayload(Payload):
    result: Conversion | None = field("The definition as it is now.", name="conversion")


@strawberry.type
class Query:
    conversions: list[Conversion] = field("The definitions that you may use, by key.", _conversions)
    conversion: Conversion | None = field("One definition, usable or not.", _conversion)
    stock_taken_twice: list[StockTakenTwice] = field(
        "Pairs of your active definitions that would each take the stock of one unit.", _stock_taken_twice
    )
    actions: list[str] = field("The names of the installed actions.", lambda: sorted(registry.installed()))
    filter_values: list[FilterValue] = field(
        "The values that a filter offers within the definition's filter rules, most frequent first.",
        _filter_values,
    )
    filter_rule_matches: list[RuleMatch] = field("What each filter rule matches now.", _rule_matches)


@strawberry.type
class Mutation:
    save_conversion: ConversionPayload = field("Creates or changes a definition. For admins.", _save)
