"""A small API behind the transport, with knobs for tests to turn."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

import strawberry
from graphql import GraphQLError
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from strawberry.scalars import JSON

from db.core.errors import DatabaseUnavailable
from domain.basics.errors import not_found
from graph.transport.admission.gate import Gate
from graph.transport.execution.schema import build_schema
from graph.transport.middleware import EXCEPTION_HANDLERS, middleware
from graph.transport.routes import graphql_routes

FAILURES = {
    "refusal": lambda: not_found("Batch 7"),
    "coded": lambda: GraphQLError("It was deleted.", extensions={"code": "DELETED"}),
    "outage": DatabaseUnavailable,
    "bug": lambda: KeyError("secret"),
    "uncoded": lambda: GraphQLError("secret"),
}


@dataclass(frozen=True)
class User:
    credential_id: str
    rights: str
    expires_at: datetime | None = None


@dataclass
class World:
    users: dict = field(
        default_factory=lambda: {
            "north": User("1", "north"),
            "north-2": User("2", "north"),
            "south": User("3", "south"),
        }
    )
    calls: Counter = field(default_factory=Counter)
    lookup_failure: str | None = None
    version: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    async def authenticate(self, token):
        self.calls["authenticate"] += 1
        if self.lookup_failure:
            raise FAILURES[self.lookup_failure]()
        return self.users.get(token)

    def advance(self):
        self.version += 1
        self.changed.set()
        self.changed = asyncio.Event()


@dataclass
class Context:
    world: World
    user: User
    uses: int = 0


@strawberry.type
class Item:
    id: int

    @strawberry.field
    def parent(self) -> "Item":
        return self

    @strawberry.field
    def items(self, first: int = 50) -> "ItemConnection":
        return ItemConnection(nodes=[self][:first])

    @strawberry.field
    async def plain(self, size: int) -> list["Item"]:
        return [self] * size


@strawberry.type
class Edge:
    node: Item


@strawberry.type
class ItemConnection:
    nodes: list[Item]

    @strawberry.field
    def edges(self) -> list[Edge]:
        return [Edge(node=node) for node in self.nodes]


@strawberry.type
class Progress:
    version: int

    @property
    def share_key(self):
        return self.version

    @strawberry.field
    async def seen_by(self, info: strawberry.Info) -> str:
        info.context.world.calls["seenBy"] += 1
        return info.context.user.rights

    @strawberry.field
    def context_uses(self, info: strawberry.Info) -> int:
        info.context.uses += 1
        return info.context.uses

    @strawberry.field
    def padding(self, size: int) -> str:
        return "x" * size

    @strawberry.field
    async def held(self, info: strawberry.Info) -> bool:
        info.context.world.calls["held"] += 1
        try:
            return await info.context.world.released.wait()
        finally:
            info.context.world.calls["held ended"] += 1


@strawberry.type
class Query:
    @strawberry.field
    def item(self) -> Item:
        return Item(id=1)

    @strawberry.field
    def progress(self, info: strawberry.Info) -> Progress:
        return Progress(version=info.context.world.version)

    @strawberry.field
    def echo(self, value: JSON) -> JSON:
        return value

    @strawberry.field
    def amount(self, value: Decimal) -> Decimal:
        return value

    @strawberry.field
    def fail(self, how: str) -> int | None:
        raise FAILURES[how]()


@strawberry.type
class Mutation:
    @strawberry.mutation
    def advance(self, info: strawberry.Info) -> int:
        info.context.world.advance()
        return info.context.world.version


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def progress(
        self, info: strawberry.Info, until: int = 1000, then_fail: str | None = None
    ) -> AsyncGenerator[Progress, None]:
        world = info.context.world
        try:
            while True:
                version, changed = world.version, world.changed
                world.calls["pulled"] += 1
                yield Progress(version=version)
                if version >= until:
                    break
                await changed.wait()
        finally:
            await asyncio.sleep(0)
            world.calls["cleaned up"] += 1
        if then_fail:
            raise FAILURES[then_fail]()


SCHEMA = build_schema(
    Query,
    Mutation,
    Subscription,
    {Decimal: strawberry.scalar(name="Decimal", serialize=str, parse_value=Decimal)},
)


def create_app(world, settings):
    gate = Gate(world.authenticate, settings)

    async def own_route(request):
        user = await gate.admit(request)
        if how := request.query_params.get("fail"):
            raise FAILURES[how]()
        return PlainTextResponse(user.rights)

    return Starlette(
        routes=[*graphql_routes(SCHEMA, gate, lambda user: Context(world, user)), Route("/own", own_route)],
        middleware=middleware(settings),
        exception_handlers=EXCEPTION_HANDLERS,
    )
