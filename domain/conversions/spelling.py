"""Refusing a name that is spelt otherwise than the documents have it, since it would match the wrong ones."""

from collections.abc import Sequence
from itertools import product

from db.core.session import Session
from db.documents import finding, spellings
from db.model.access import Reach
from db.model.codes import Operator, Reason
from db.model.conditions import ATTRIBUTE, Condition, DocumentFilter, Match
from db.setup import companies
from domain.checks import quoted
from domain.errors import NO_ACCESS, invalid, refusal
from domain.setup.places import other_spelling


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

    others = set(await session.all(spellings.attributes_like(reach.tenant_id, named))) - named
    for other, (name, operator) in product(sorted(others), uses):
        if spellings.folded(name) != spellings.folded(other) or not (number := await number_having(other)):
            continue
        if operator in (Operator.NOT_IN, Operator.IS_EMPTY) or not await number_having(name):
            message = (
                f"A condition is on the attribute {quoted(name)}, but {number} spells it {quoted(other)}. "
                "Use that spelling, or give a condition for each."
            )
            raise invalid(message, *path)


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
