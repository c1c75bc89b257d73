"""The kinds of column that tables are made of."""

import datetime as dt
from decimal import Decimal
from enum import Enum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Identity,
    Integer,
    MetaData,
    Numeric,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import UserDefinedType

from db.model.fields import Form, declared

metadata = MetaData()

Code = Text(collation="C")  # compared byte by byte: fast, and the same on every server
Moment = DateTime(timezone=True)


class TransactionId(UserDefinedType[int]):
    cache_ok = True

    def get_col_spec(self, **options: Any) -> str:
        return "xid8"


def required(name: str, type_: Any, *args: Any, default: str | None = None) -> Column[Any]:
    return Column(name, type_, *args, nullable=False, server_default=text(default) if default else None)


def optional(name: str, type_: Any, *args: Any) -> Column[Any]:
    return Column(name, type_, *args)


def columns_of(shape: type[Any], *own: Column[Any], codes: str = "", without: str = "") -> list[Column[Any]]:
    """A column for each field. `own` and `codes` give what the annotations do not say."""
    types = {str: Text, int: Integer, bool: Boolean, Decimal: Numeric, dt.date: Date, dt.datetime: Moment}
    columns = {}
    for field in declared(shape):
        is_code = (
            field.form in (Form.CODE, Form.CURRENCY)
            or issubclass(field.type, Enum)
            or field.name in codes.split()
        )
        type_: Any = Code if is_code else types.get(field.type, JSONB)
        if field.name != without:
            columns[field.name] = Column(field.name, type_, nullable=field.is_nullable)
    return [*(columns | {column.name: column for column in own}).values()]


def identity(type_: Any = BigInteger) -> Column[Any]:
    return Column("id", type_, Identity(), primary_key=True)


def tenant() -> Column[Any]:
    return required("tenant_id", Integer, ForeignKey("tenants.id"))


def user(name: str) -> Column[Any]:
    return required(name, BigInteger, ForeignKey("users.id"))


def stamp(name: str) -> Column[Any]:
    return required(name, Moment, default="now()")


def written_in(name: str) -> Column[Any]:
    """The transaction that last changed something, which tells whether a preview saw the change."""
    return Column(name, TransactionId, server_default=text("pg_current_xact_id()"))


def counter(name: str, type_: Any = Integer) -> Column[Any]:
    return required(name, type_, default="0")
