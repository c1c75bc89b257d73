"""Looking for what a caller may have meant."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Text, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY

from db.core.statement import Statement, sql
from db.documents.conditions import known_column
from db.search.finding import Found
from db.tables import documents

_LONGEST_NAME = 100  # that a condition can have
_MOST_NAMES = 2_000  # a tenant with more uses attribute names as data


def folded(text: str) -> str:
    """Equal for spellings that differ only in case, spaces or signs."""
    return "".join(filter(str.isalnum, text.casefold()))


def note_attributes(tenant_id: int, names: Collection[str]) -> Statement[Any]:
    return sql(
        """insert into attribute_names select $tenant, given from unnest($names::text[]) given
        where (select true from attribute_names
            where tenant_id = $tenant and name = given limit 1) is null""",
        tenant=tenant_id,
        names=[name for name in names if len(name) <= _LONGEST_NAME],
    )


def attribute_names(tenant_id: int) -> Statement[str]:
    return sql(
        "select distinct name from attribute_names where tenant_id = $tenant order by name limit $limit",
        tenant=tenant_id,
        limit=_MOST_NAMES,
    ).returning(str)


def value_like(found: Found, field: str, values: Sequence[str]) -> Statement[tuple[str, str]]:
    """A document's number and value, where that differs from one of `values` only in case or a final .0."""

    def loose(text: ColumnElement[Any]) -> ColumnElement[Any]:
        return func.regexp_replace(func.lower(func.btrim(text.collate("default"))), r"\.0+$", "")

    own, given = (
        known_column(field),
        func.unnest(literal(list(values), ARRAY(Text)), type_=Text).column_valued(),
    )
    query = found.select(documents.c.number, own).where(loose(own).in_(select(loose(given))))
    return found.compile(query.limit(1))


def any_number(found: Found) -> Statement[str]:
    return found.compile(found.select(documents.c.number).limit(1)).returning(str)


def numbers(found: Found) -> Statement[str]:
    return found.compile(found.select(documents.c.number)).returning(str)


def number_like(found: Found, number: str) -> Statement[str]:
    """The shortest that ends like `number`, which may lack a prefix or leading zeros."""
    own = documents.c.number
    plain = func.regexp_replace(func.lower(own.collate("default")), r"[\W_]", "", "g", type_=Text)
    query = found.select(own).where(plain.like(literal(f"%{folded(number)}")))
    return found.compile(query.order_by(func.length(own), own).limit(1)).returning(str)
