"""The web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from starlette.applications import Starlette

from db.core.database import Database
from domain.exchange.webhooks.addresses import Networks
from domain.foundation.access import api_keys
from domain.foundation.access.oidc import Oidc, OidcSettings
from domain.rendering.printing.printer import Printer
from graph.context import Context
from graph.live import Hub
from graph.routes import console, downloads, exports, graphiql, health, imports, mails, prints
from graph.schema import schema
from graph.transport.admission.gate import Gate
from graph.transport.middleware import EXCEPTION_HANDLERS, middleware
from graph.transport.routes import graphql_routes
from graph.transport.settings import TransportSettings


def create_app(
    db: Database,
    settings: TransportSettings,
    oidc: OidcSettings | None = None,
    webhook_networks: Networks = (),
    *,
    can_send: bool = False,
) -> Starlette:
    hub = Hub(db)
    authenticate = Oidc(db, oidc).authenticate if oidc else partial(api_keys.authenticate, db)
    gate = Gate(authenticate, settings)
    printer = Printer(db)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        listening = asyncio.create_task(hub.run())
        yield
        listening.cancel()

    return Starlette(
        routes=[
            *graphiql.routes(),
            *graphql_routes(schema, gate, partial(Context, db, hub, webhook_networks, can_send)),
            *prints.routes(printer, gate),
            *downloads.routes(db, printer, gate),
            *mails.routes(db, gate),
            *imports.routes(db, gate, can_send=can_send),
            *exports.routes(db, gate),
            *health.routes(db),
            *console.routes(),
        ],
        middleware=middleware(settings),
        exception_handlers=EXCEPTION_HANDLERS,
        lifespan=lifespan,
    )
