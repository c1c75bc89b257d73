"""Looking for what a caller may have meant."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Text, func, literal

from db.core.statement import Compiled, Rows, Statement, sql
from db.documents.finding import Found
from db.tables import documents

_LONGEST_NAME = 100  # that a condition can have


def folded(text: str) -> str:
    """Equal for spellings that differ only in case, spaces or signs."""
    return "".join(filter(str.isalnum, text.casefold()))


class _Name(NamedTuple):
    folded: str
    name: str


def note_attributes(tenant_id: int, names: Collection[str]) -> Statement[Any]:
    return sql(
        """insert into attribute_names select $tenant, * from $names n
        where (select true from attribute_names a where a.tenant_id = $tenant
            and a.folded = any(array[n.folded]) and a.name = n.name limit 1) is null""",
        tenant=tenant_id,
        names=Rows(_Name, [_Name(folded(name), name) for name in names if len(name) <= _LONGEST_NAME]),
    )


def attributes_like(tenant_id: int, names: Collection[str]) -> Statement[str]:
    return sql(
        "select distinct name from attribute_names where tenant_id = $tenant and folded = any($folded)",
        tenant=tenant_id,
        folded=[folded(name) for name in names],
    ).returning(str)


def any_number(found: Found) -> Statement[str]:
    return Compiled(found.select(documents.c.number).limit(1))(**found.reach.values).returning(str)


def numbers(found: Found) -> Statement[str]:
    return Compiled(found.select(documents.c.number))(**found.reach.values).returning(str)


def number_like(found: Found, number: str) -> Statement[str]:
    """The shortest that ends like `number`, which may lack a prefix or leading zeros."""
    own = documents.c.number
    plain = func.regexp_replace(func.lower(own.collate("default")), r"[\W_]", "", "g", type_=Text)
    query = found.select(own).where(plain.like(literal(f"%{folded(number)}")))
    return Compiled(query.order_by(func.length(own), own).limit(1))(**found.reach.values).returning(str)
