"""What a caller may see, as SQL. Every query made for a caller filters with one of these expressions."""

from dataclasses import dataclass, replace
from functools import cached_property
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

from db.plans import only_filtering
from db.tables import conversions, documents

_SEPARATOR = "\n"  # no code can contain it


@dataclass(frozen=True, slots=True)
class Place:
    company: str
    branch: str | None = None  # None: every branch


@dataclass(frozen=True)
class Reach:
    """None stands for no limit, and an empty tuple for nothing."""

    tenant_id: int
    user_id: int = 0
    places: tuple[Place, ...] | None = None
    conversions: tuple[str, ...] | None = None

    @cached_property
    def shared(self) -> "Reach":
        """Equal for callers who see the same. Only one with limited places sees more as a creator."""
        return replace(self, user_id=0) if self.places is None else self

    def within(self, bounds: tuple[Place, ...] | None) -> "Reach":
        if bounds is None or self.places is None:
            return replace(self, places=self.places if bounds is None else bounds)
        common = (
            own if own.branch else bound
            for own in self.places
            for bound in bounds
            if own.company == bound.company
            and (own.branch == bound.branch or None in (own.branch, bound.branch))
        )
        return replace(self, places=tuple(common))

    def allows(self, conversion_key: str | None) -> bool:
        return self.conversions is None or conversion_key in self.conversions

    @cached_property
    def values(self) -> dict[str, Any]:
        """The parameters of the expressions below."""
        places = self.places or ()
        return {
            "tenant_id": self.tenant_id,
            "user_id": self.user_id,
            "places": self.places,
            "everywhere": self.places is None,
            "companies": [place.company for place in places if place.branch is None],
            "branches": [place.company + _SEPARATOR + place.branch for place in places if place.branch],
            "every_conversion": self.conversions is None,
            "conversion_keys": self.conversions or (),
        }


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
    return or_(_everywhere, company == any_(_companies), company + _SEPARATOR + branch == any_(_branches))


def allows(conversion_key: ColumnElement[Any]) -> ColumnElement[bool]:
    return or_(_every_conversion, conversion_key == any_(_conversion_keys))


def includes(scopes: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether the caller has every one of these scopes."""
    return parameter("places", JSONB).contains(scopes)


def in_reach(table: FromClause) -> ColumnElement[bool]:
    """For a table with a tenant, company and branch. A query that needs an index by tenant says so itself."""
    return only_filtering(table.c.tenant_id == tenant_id, covers(table.c.company, table.c.branch))


def _sees_kind(kind: ColumnElement[Any]) -> ColumnElement[bool]:
    """A caller who is limited to some conversions sees only the kinds that they take or make."""
    own = select(func.unnest(array([conversions.c.source_kind, conversions.c.target_kind]))).where(
        conversions.c.tenant_id == tenant_id, conversions.c.key == any_(_conversion_keys)
    )
    return or_(_every_conversion, kind == any_(func.array(own.correlate(None).scalar_subquery())))


sees_document = in_reach(documents) & only_filtering(_sees_kind(documents.c.kind))
