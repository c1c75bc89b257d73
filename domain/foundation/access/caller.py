"""The authenticated caller."""

import datetime as dt
from collections.abc import Hashable
from dataclasses import dataclass

from db.model.access import CredentialRow, Place, Reach
from db.model.codes import Reason, Role
from db.model.documents import Document
from domain.basics.errors import Fault, refusal

_RANK = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class Caller:
    credential_id: str
    user_name: str
    role: Role
    reach: Reach
    default_company: str | None
    default_branch: str | None
    expires_at: dt.datetime | None
    seen_activity_id: int | None = None  # the newest entry when they read what this request's writes rest on

    @classmethod
    def from_credential(cls, credential: CredentialRow) -> "Caller":
        reach = Reach(credential.tenant_id, credential.user_id)
        if credential.role is not Role.ADMIN:
            conversions = None if credential.conversions is None else tuple(credential.conversions)
            reach = Reach(credential.tenant_id, credential.user_id, credential.scopes, conversions)
        home = reach.places[0] if reach.places and len(reach.places) == 1 else None
        if credential.default_company:
            home = Place(credential.default_company, credential.default_branch)
        return cls(
            str(credential.id),
            credential.user_name,
            credential.role,
            reach,
            home.company if home else None,
            home.branch if home else None,
            credential.expires_at,
        )

    @property
    def tenant_id(self) -> int:
        return self.reach.tenant_id

    @property
    def user_id(self) -> int:
        return self.reach.user_id

    @property
    def rights(self) -> Hashable:
        """Equal for callers who get the same answers. A submitter's depend on whose batch it is."""
        return self.role, self.reach.shared, self.role is Role.SUBMITTER and self.user_id

    @property
    def roles(self) -> list[Role]:
        """Their own, and those below it."""
        return [role for role in Role if self.has(role)]

    def has(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def barred_from(self, made: Document, *path: str | int) -> Fault | None:
        """Seeing a document is not enough to void, send or post it."""
        if self.reach.allows(made.conversion_key):
            return None
        return Fault(Reason.FORBIDDEN, f"None of your conversions made {made.number}.", path, made.id)

    def require(self, role: Role) -> None:
        if not self.has(role):
            raise refusal(Reason.FORBIDDEN, f"This needs the role {role}, and yours is {self.role}.")
