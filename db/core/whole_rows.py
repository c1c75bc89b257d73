"""Writing a whole typed row: those of its fields that are columns of the table."""

from dataclasses import fields
from typing import Any

from sqlalchemy import Table

from db.core.statement import Statement, sql


def insert(table: Table, row: Any, *, returning: str = "", **more: Any) -> Statement[Any]:
    values = _values(table, row) | more
    return sql(_insert(table, values) + (returning and f" returning {returning}"), **values)


def upsert(table: Table, row: Any, **more: Any) -> Statement[Any]:
    values = _values(table, row) | more
    key = ", ".join(column.name for column in table.primary_key)
    changes = ", ".join(f"{name} = excluded.{name}" for name in values)
    return sql(f"{_insert(table, values)} on conflict ({key}) do update set {changes}", **values)


def _values(table: Table, row: Any) -> dict[str, Any]:
    return {field.name: getattr(row, field.name) for field in fields(row) if field.name in table.c}


def _insert(table: Table, values: dict[str, Any]) -> str:
    places = ", ".join(f"${name}" for name in values)
    return f"insert into {table.name} ({', '.join(values)}) values ({places})"
