"""Connections: one page of a list."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

import strawberry

from db.core.paging import BadCursor, Listing, Page
from domain.basics import checks, limits
from domain.basics.errors import invalid
from domain.foundation.access.caller import Caller
from graph.context import Info
from graph.describe import argument, field

Node = TypeVar("Node")

First = Annotated[int, argument(f"How many to return, {limits.PAGE_SIZE:,} at most.")]
After = Annotated[str | None, argument("The endCursor of the page before.")]


def check_first(first: int) -> None:
    limits.at_most(limits.PAGE_SIZE, first, "entries on a page", "first")
    checks.between(first, 0, limits.PAGE_SIZE, "first")


class Pages:
    """Reads the page and the count only if they are asked for."""

    def __init__(self, read: Callable[[], Awaitable[Page[Any]]], count: Callable[[], Any]) -> None:
        self._read, self.count = read, count

    @cached_property
    def page(self) -> Awaitable[Page[Any]]:
        return asyncio.ensure_future(self._checked_read())

    async def _checked_read(self) -> Page[Any]:
        try:
            return await self._read()
        except BadCursor:
            raise invalid(
                "after is not a cursor of this list. Use an endCursor that it gave.", "after"
            ) from None


def paged(info: Info, listing: Listing[Any], first: int, after: str | None) -> Pages:
    check_first(first)
    return Pages(lambda: listing.page(info.context, first, after), lambda: listing.count(info.context))


def paged_within(
    info: Info,
    name: Hashable,
    listing: Callable[[], Listing[Any]],
    parent_id: int,
    first: int,
    after: str | None,
) -> Pages:
    """A list that each of many parents has, read for all of them at once."""
    check_first(first)
    context = info.context
    return Pages(
        lambda: context.load(
            (name, first, after), parent_id, lambda ids: listing().page_each(context, ids, first, after)
        ),
        lambda: context.load((name, "count"), parent_id, lambda ids: listing().count_each(context, ids)),
    )


def pages_of(listing: Callable[[Caller], Listing[Any]]) -> Callable[..., Pages]:
    """A resolver for a list that takes no arguments of its own."""

    def resolve(info: Info, first: First = 50, after: After = None) -> Pages:
        return paged(info, listing(info.context.caller), first, after)

    return resolve


@strawberry.type(description="Where a page lies in its list. Lists are paged forwards only.")
class PageInfo:
    has_more: bool = field("Whether another page follows.", name="hasNextPage")
    has_previous_page: bool = field("Always false, since there is no paging backwards.", lambda: False)
    start_cursor: str | None = field(
        "The first entry's cursor.", lambda root: root.cursor(0) if root.rows else None
    )
    end_cursor: str | None = field(
        "Pass it as `after` for the next page.", lambda root: root.cursor(-1) if root.rows else None
    )


@strawberry.type(description="An entry of a page, with its place in the list.")
class Edge(Generic[Node]):
    node: Node = field("The entry.")
    cursor: str = field("Pass it as `after` to go on from this entry.")


async def _nodes(root: Pages) -> Any:
    return (await root.page).rows


async def _edges(root: Pages) -> Any:
    page = await root.page
    return [Edge(node=row, cursor=page.cursor(position)) for position, row in enumerate(page.rows)]


@strawberry.type(description="One page of a list.")
class Connection(Generic[Node]):
    nodes: list[Node] = field("The page's entries.", _nodes)
    edges: list[Edge[Node]] = field("The page's entries, each with its cursor.", _edges)
    page_info: PageInfo = field("How to get the next page.", lambda root: root.page)
    total_count: int = field("How many entries the whole list has.", lambda root: root.count())
