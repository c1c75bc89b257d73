"""What a credential allows, and what its holder may see."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from db.model.codes import Role

SEPARATOR = "\n"  # no code can contain it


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

    def branches_of(self, company: str) -> list[str] | None:
        if self.places is None or Place(company) in self.places:
            return None
        return [place.branch for place in self.places if place.company == company and place.branch]

    def allows(self, conversion_key: str | None) -> bool:
        return self.conversions is None or conversion_key in self.conversions

    @cached_property
    def values(self) -> dict[str, Any]:
        """The parameters of the expressions in db/core/scope.py."""
        places = self.places or ()
        return {
            "tenant_id": self.tenant_id,
            "user_id": self.user_id,
            "places": self.places,
            "everywhere": self.places is None,
            "companies": [place.company for place in places if place.branch is None],
            "branches": [place.company + SEPARATOR + place.branch for place in places if place.branch],
            "every_conversion": self.conversions is None,
            "conversion_keys": self.conversions or (),
        }


@dataclass(frozen=True, slots=True)
class Grant:
    """What a credential allows."""

    role: Role
    scopes: tuple[Place, ...] | None = None
    conversions: Sequence[str] | None = None
    default_company: str | None = None
    default_branch: str | None = None
    expires_at: dt.datetime | None = None


@dataclass(frozen=True, slots=True)
class CredentialRow:
    id: int
    tenant_id: int
    user_id: int
    user_name: str
    role: Role
    scopes: tuple[Place, ...] | None
    conversions: Sequence[str] | None
    default_company: str | None
    default_branch: str | None
    expires_at: dt.datetime | None
    hint: str | None
    created_at: dt.datetime
    revoked_at: dt.datetime | None
