"""The ways from one kind of document to another. Two with their own quantities would convert a unit twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from db.core.session import Session
from db.documents import lineage
from db.model.conversions import ConversionRow
from domain.errors import invalid


class Route(NamedTuple):
    source_kind: str
    field: str  # the quantity that its first step consumes
    target_kind: str


def routes_of(definitions: Iterable[ConversionRow]) -> dict[Route, set[str]]:
    """Each route, of one step or several, with the keys of the definitions that begin it."""
    steps = [
        (d.key, Route(d.source_kind, d.pending_quantity_field, d.target_kind))
        for d in definitions
        if d.pending_quantity_field and d.target_kind
    ]
    routes = defaultdict(set)
    for key, first in steps:
        reached = {first.target_kind}
        while further := {step.target_kind for _, step in steps if step.source_kind in reached} - reached:
            reached |= further
        for kind in reached:
            routes[first._replace(target_kind=kind)].add(key)
    return routes


def _rivals(route: Route, routes: Iterable[Route]) -> Iterator[Route]:
    return (other for other in routes if other != route and other._replace(field=route.field) == route)


async def check_no_second_route(
    session: Session, tenant_id: int, before: Sequence[ConversionRow], after: Sequence[ConversionRow]
) -> None:
    """Looks only at the routes that a change opens, so that rivals can be switched off one by one."""
    was_open, is_open = (routes_of(d for d in each if d.active) for each in (before, after))
    ever_open = routes_of(after)
    for route in sorted(is_open.keys() - was_open.keys()):
        twice = f"{route.source_kind} could be converted to {route.target_kind} twice"
        sharing = "make the first step of both routes consume the same pending quantity"
        if keys := sorted(key for rival in _rivals(route, is_open) for key in is_open[rival]):
            remedy = f"Switch off {' and '.join(keys)}, or {sharing}."
            message = f"{twice}, by routes with quantities of their own. {remedy}"
            raise invalid(message, "input")
        if any(_rivals(route, ever_open)) and (
            number := await session.first(lineage.gone_another_way(tenant_id, *route))
        ):
            message = (
                f"{twice}: {number} has gone there by another route. Save all such as CLOSED, or {sharing}."
            )
            raise invalid(message, "input")
