"""What a caller may see, as SQL. Every query made for a caller filters with one of these expressions."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    ColumnElement,
    FromClause,
    Integer,
    Text,
    any_,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, array

from db.core.plans import only_filtering
from db.model.access import SEPARATOR
from db.tables import conversions, documents


def parameter(name: str, type_: Any) -> ColumnElement[Any]:
    return bindparam(name, None, type_=type_)


tenant_id = parameter("tenant_id", Integer)
user_id = parameter("user_id", BigInteger)
ids = parameter("ids", ARRAY(BigInteger))
_everywhere = parameter("everywhere", Boolean)
_companies = parameter("companies", ARRAY(Text))
_branches = parameter("branches", ARRAY(Text))
_every_conversion = parameter("every_conversion", Boolean)
_conversion_keys = parameter("conversion_keys", ARRAY(Text))


def covers(company: ColumnElement[Any], branch: ColumnElement[Any]) -> ColumnElement[bool]:
    return or_(_everywhere, company == any_(_companies), company + SEPARATOR + branch == any_(_branches))


def allows(conversion_key: ColumnElement[Any]) -> ColumnElement[bool]:
    return or_(_every_conversion, conversion_key == any_(_conversion_keys))


def includes(scopes: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether the caller has every one of these scopes."""
    return parameter("places", JSONB).contains(scopes)


def in_reach(table: FromClause) -> ColumnElement[bool]:
    """For a table with a tenant, company and branch. A query that needs an index by tenant says so itself."""
    return only_filtering(table.c.tenant_id == tenant_id, covers(table.c.company, table.c.branch))


def sees_kind(kind: ColumnElement[Any]) -> ColumnElement[bool]:
    """A caller who is limited to some conversions sees only the kinds that they take or make."""
    own = select(func.unnest(array([conversions.c.source_kind, conversions.c.target_kind]))).where(
        conversions.c.tenant_id == tenant_id, conversions.c.key == any_(_conversion_keys)
    )
    return or_(_every_conversion, kind == any_(func.array(own.correlate(None).scalar_subquery())))


def sees(document: FromClause) -> ColumnElement[bool]:
    return in_reach(document) & only_filtering(sees_kind(document.c.kind))


sees_document = sees(documents)
