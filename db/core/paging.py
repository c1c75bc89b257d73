"""Keyset pages: the last page of a list costs the same as the first."""

import base64
import datetime as dt
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

import orjson
from pydantic import AfterValidator, AwareDatetime, Field, TypeAdapter
from sqlalchemy import BigInteger, ColumnElement, Select, any_, func, literal, null, select, true, tuple_

from db.core import scope
from db.core.rows import reader
from db.core.session import Session
from db.core.statement import Compiled

Row = TypeVar("Row")

_DECIMAL = r"^-?[0-9]{1,40}(\.[0-9]{1,20})?(E[+-][0-9]{1,2})?$"  # well within what PostgreSQL can hold
_KEY_PARSERS: dict[type[Any], TypeAdapter[Any]] = {
    int: TypeAdapter(Annotated[int, Field(ge=0, lt=2**63)]),
    Decimal: TypeAdapter(Annotated[str, Field(pattern=_DECIMAL), AfterValidator(Decimal)]),
    str: TypeAdapter(Annotated[str, Field(pattern=r"^[^\x00]*$")]),
    dt.date: TypeAdapter(dt.date),
    dt.datetime: TypeAdapter(Annotated[AwareDatetime, AfterValidator(lambda at: at.astimezone(dt.UTC))]),
}

_NO_PARENT: ColumnElement[Any] = null()


class BadCursor(Exception):
    """The cursor is not one that this list gave out."""


@dataclass(slots=True)
class Page(Generic[Row]):
    rows: list[Row]
    keys: list[Sequence[Any]]
    has_more: bool

    def cursor(self, position: int) -> str:
        return base64.urlsafe_b64encode(orjson.dumps(self.keys[position], default=str)).decode()


@dataclass(frozen=True)
class Listing(Generic[Row]):
    """A list whose `keys`, taken together, are unique, never null, and all sorted the same way."""

    query: Select[Any]
    shape: type[Row]
    keys: Sequence[ColumnElement[Any]]
    values: Mapping[str, Any] = field(default_factory=dict)
    descending: bool = False
    parent: ColumnElement[Any] = _NO_PARENT  # for a list that each of many rows has

    async def page(self, session: Session, first: int, after: str | None) -> Page[Row]:
        return self._page(await session.all(Compiled(self._limited(first, after))(**self.values)), first)

    async def in_pages(self, session: Session, size: int) -> AsyncIterator[list[Row]]:
        page = await self.page(session, size, None)
        yield page.rows
        while page.has_more:
            page = await self.page(session, size, page.cursor(-1))
            yield page.rows

    async def count(self, session: Session) -> int:
        counting = self.query.with_only_columns(func.count(), maintain_column_froms=True)
        return await session.one(Compiled(counting)(**self.values).returning(int))

    async def page_each(
        self, session: Session, ids: Sequence[int], first: int, after: str | None
    ) -> list[Page[Row]]:
        """One page for each of several parents, in one query."""
        parents = func.unnest(scope.ids).table_valued("id").render_derived("parents")
        children = self._limited(first, after).where(self.parent == parents.c.id).lateral("children")
        query = select(parents.c.id, *children.c).select_from(parents.join(children, true()))
        records: dict[int, list[Any]] = {parent_id: [] for parent_id in ids}
        for record in await session.all(Compiled(query)(**self.values, ids=list(records))):
            records[record[0]].append(record[1:])
        return [self._page(records[parent_id], first) for parent_id in ids]

    async def count_each(self, session: Session, ids: Sequence[int]) -> list[int]:
        counting = self.query.with_only_columns(self.parent, func.count(), maintain_column_froms=True)
        query = counting.where(self.parent == any_(scope.ids)).group_by(self.parent)
        counts = dict(await session.all(Compiled(query)(**self.values, ids=ids)))
        return [counts.get(parent_id, 0) for parent_id in ids]

    def _limited(self, first: int, after: str | None) -> Select[Any]:
        query = self.query.add_columns(*(key.label(f"key_{n}") for n, key in enumerate(self.keys)))
        if after is not None:
            query = query.where(*self._beyond(self._decoded(after)))
        return query.order_by(*(key.desc() if self.descending else key for key in self.keys)).limit(first + 1)

    def _beyond(self, last: Sequence[ColumnElement[Any]]) -> list[ColumnElement[bool]]:
        keys, bound = tuple_(*self.keys), tuple_(*last)
        conditions = [keys < bound if self.descending else keys > bound]
        if len(last) > 2:  # the last key is in another table, so an index needs a bound without it
            keys, bound = tuple_(*self.keys[:-1]), tuple_(*last[:-1])
            conditions.append(keys <= bound if self.descending else keys >= bound)
        return conditions

    def _decoded(self, cursor: str) -> list[ColumnElement[Any]]:
        try:
            given = orjson.loads(base64.urlsafe_b64decode(cursor))
            pairs = zip(self.keys, given, strict=True)
            values = [_KEY_PARSERS[key.type.python_type].validate_python(value) for key, value in pairs]
        except (ValueError, TypeError, OverflowError) as error:
            raise BadCursor from error
        return [literal(value, BigInteger if isinstance(value, int) else None) for value in values]

    def _page(self, records: Sequence[Any], first: int) -> Page[Row]:
        read, width = reader(self.shape), -len(self.keys)
        kept = records[:first]
        return Page(
            [read(record[:width]) for record in kept], [r[width:] for r in kept], len(records) > first
        )
