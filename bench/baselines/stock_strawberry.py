"""A plain Strawberry and SQLAlchemy ORM server on the same tables. Run as: DATABASE_URL PORT."""

import asyncio
import hashlib
import sys
from collections.abc import AsyncGenerator
from decimal import Decimal
from typing import Any

import asyncpg
import strawberry
import uvicorn
from sqlalchemy import select
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase
from strawberry.asgi import GraphQL

from db import tables

STATES = 10

sessions = async_sessionmaker(
    create_async_engine("postgresql+asyncpg://", async_creator=lambda: asyncpg.connect(sys.argv[1]))
)


class Model(DeclarativeBase):
    pass


class CredentialModel(Model):
    __table__ = tables.credentials


class BatchModel(Model):
    __table__ = tables.batches


@strawberry.type
class Batch:
    id: strawberry.ID
    number: str
    status: str
    version: int
    pending_lines: int
    succeeded_lines: int
    failed_lines: int
    skipped_lines: int
    processed_quantity: Decimal


async def find_batch(info: strawberry.Info, id: strawberry.ID) -> Any:
    secret = info.context["request"].headers["authorization"].removeprefix("Bearer ")
    async with sessions() as session:
        secret_hash = hashlib.sha256(secret.encode()).digest()
        credential: Any = await session.scalar(select(CredentialModel).filter_by(secret_hash=secret_hash))
        return await session.scalar(select(BatchModel).filter_by(id=int(id), tenant_id=credential.tenant_id))


@strawberry.type
class Query:
    batch: Batch | None = strawberry.field(resolver=find_batch)


resumed = asyncio.Event()


@strawberry.type
class Mutation:
    @strawberry.field
    def resume(self) -> bool:
        resumed.set()
        return True


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def batch_progress(self, id: strawberry.ID) -> AsyncGenerator[Batch, None]:
        """From memory, so that only the cost of delivering is measured."""
        for version in range(STATES + 1):
            yield Batch(
                id=id,
                number="CVB-000001",
                status="COMPLETED" if version == STATES else "PROCESSING",
                version=version,
                pending_lines=STATES - version,
                succeeded_lines=version,
                failed_lines=0,
                skipped_lines=0,
                processed_quantity=Decimal(version),
            )
            await resumed.wait()
            await asyncio.sleep(0.1)


if __name__ == "__main__":
    app = GraphQL(strawberry.Schema(Query, Mutation, Subscription))
    uvicorn.run(app, port=int(sys.argv[2]), log_level="error", lifespan="off")
