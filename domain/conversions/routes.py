"""The ways from one kind of document to another. Two with their own quantities would convert a unit twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from db.model.conversions import ConversionRow
from db.model.kinds import DELIVERY_NOTE, INVOICE, traits
from domain.basics.errors import invalid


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


def check_no_second_route(before: Iterable[ConversionRow], after: Iterable[ConversionRow]) -> None:
    """Looks only at the routes that a change opens, so that rivals can be switched off one by one."""
    was_open, is_open = (routes_of(d for d in each if d.active) for each in (before, after))
    for route in sorted(is_open.keys() - was_open.keys()):
        if keys := sorted(key for rival in _rivals(route, is_open) for key in is_open[rival]):
            message = (
                f"{route.source_kind} could be converted to {route.target_kind} twice, by routes with "
                f"quantities of their own. Switch off {' and '.join(keys)}, or make the first step of both "
                "routes consume the same pending quantity."
            )
            raise invalid(message, "input")


def rival_fields(definitions: Iterable[ConversionRow], target_kind: str | None) -> list[str]:
    """The quantities that begin rival routes to the kind, open or not. No pool keeps those apart."""
    used = (definition for definition in definitions if not definition.is_unused)
    routes = [route for route in routes_of(used) if route.target_kind == target_kind]
    return sorted({route.field for route in routes if any(_rivals(route, routes))})


def withholds_charges(definition: ConversionRow, every: Collection[ConversionRow]) -> bool:
    """Whether it leads to no invoice, while its pool has an open route that does."""
    source = traits(definition.source_kind)
    if definition.target_kind in (INVOICE, DELIVERY_NOTE) or source.is_booked or source.is_credit:
        return False
    billing = Route(definition.source_kind, definition.pending_quantity_field or "", INVOICE)
    # A later step that is switched off may yet bill what this one makes.
    leads_there = definition.key in routes_of(every).get(billing, ())
    return not leads_there and billing in routes_of(d for d in every if d.active)
