"""Refusing a name that is spelt otherwise than the documents have it, since it would match the wrong ones."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import product

from db.core.session import Session
from db.documents.conditions import known_column
from db.model.access import Reach
from db.model.codes import Operator, Reason
from db.model.conditions import ATTRIBUTE, Condition, DocumentFilter, Match
from db.model.conversions import ConversionRow
from db.search import finding, spellings
from db.setup import companies
from domain.basics.checks import quoted
from domain.basics.errors import NO_ACCESS, invalid, refusal
from domain.basics.spellings import other_spelling


async def check_attributes(
    session: Session, reach: Reach, kind: str, given: Sequence[Condition], *path: str
) -> None:
    """Where documents have both spellings, only a condition that keeps records out must name both."""
    uses = [(found[1], each.operator) for each in given if (found := ATTRIBUTE.fullmatch(each.field))]
    named = {name for name, _ in uses}
    if not named:
        return

    async def number_having(name: str) -> str | None:
        having = DocumentFilter(where=(Condition(f"attributes.{name}", Operator.IS_SET),))
        return await session.first(spellings.any_number(finding.of_kind(reach, kind, Match(having))))

    known = await session.all(spellings.attribute_names(reach.tenant_id))
    for (name, operator), other in product(uses, known):
        keeps_out = operator in (Operator.NOT_IN, Operator.IS_EMPTY)
        is_respelt = spellings.folded(name) == spellings.folded(other)
        if other in named or not (is_respelt or (keeps_out and _is_slip(name, other))):
            continue
        number = await number_having(other)
        if number and ((is_respelt and keeps_out) or not await number_having(name)):
            message = (
                f"A condition is on the attribute {quoted(name)}, but {number} spells it {quoted(other)}. "
                "Use that spelling, or give a condition for each."
            )
            raise invalid(message, *path)


def _is_slip(name: str, other: str) -> bool:
    """Names that differ in their digits, as address1 and address2 do, are meant to."""
    has_same_digits = re.findall(r"\d", name) == re.findall(r"\d", other)
    return has_same_digits and bool(get_close_matches(name.casefold(), [other.casefold()], cutoff=0.85))


async def check_exclusions(
    session: Session, reach: Reach, definition: ConversionRow, match: Match, *path: str
) -> None:
    """Refuses a select-all that would take a record because an excluded value is spelt otherwise there."""
    for rule in (*definition.criteria, *match.filter.where, *match.lenient):
        if rule.operator is Operator.NOT_IN and known_column(rule.field).type.python_type is str:
            found = finding.sources_of(reach, definition, match)
            if near := await session.first(spellings.value_like(found, rule.field, rule.values)):
                number, value = near
                message = f"{number} would not be left out, since its {rule.field} is spelt {quoted(value)}."
                raise invalid(f"{message} Leave out that spelling too.", *path)


async def check_place(session: Session, reach: Reach, wanted: DocumentFilter, *path: str) -> None:
    if wanted.company is None and wanted.branch is None:
        return
    visible = await session.all(companies.visible(reach))
    branches = {branch for each in visible if wanted.company in (None, each.code) for branch in each.branches}
    for what, code, known in (
        ("company", wanted.company, {each.code for each in visible}),
        ("branch", wanted.branch, branches),
    ):
        if code and (other := other_spelling(code, known)):
            raise invalid(f"There is no {what} {quoted(code)}. Did you mean {quoted(other)}?", *path, what)


async def check_numbers(
    session: Session, reach: Reach, kind: str, wanted: DocumentFilter, *path: str
) -> None:
    if not wanted.numbers:
        return
    among = Match(DocumentFilter(wanted.company, wanted.branch, numbers=wanted.numbers))
    known = set(await session.all(spellings.numbers(finding.of_kind(reach, kind, among))))
    for position, number in enumerate(wanted.numbers):
        if number not in known:
            everywhere = finding.of_kind(reach, kind, Match(DocumentFilter(wanted.company, wanted.branch)))
            near = spellings.folded(number) and await session.first(spellings.number_like(everywhere, number))
            hint = f" Did you mean {quoted(near)}?" if near else ""
            raise refusal(Reason.NOT_FOUND, f"{kind} {quoted(number)} {NO_ACCESS}{hint}", *path, position)
