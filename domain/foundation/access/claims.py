"""From a token's claims to rights. What a token does not say, it does not grant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from db.model.access import Grant, Place
from db.model.codes import Role
from domain.basics import checks
from domain.basics.errors import invalid

Claims = Mapping[str, Any]

EVERYTHING = "*"


@dataclass(frozen=True)
class ClaimMapping:
    tenant: str | None = None  # every user's, in place of a claim
    tenant_claim: str = "batchwright_tenant"
    role_claim: str = "batchwright_role"
    scopes_claim: str = "batchwright_scopes"
    conversions_claim: str = "batchwright_conversions"
    company_claim: str = "batchwright_company"
    branch_claim: str = "batchwright_branch"
    name_claim: str = "name"
    roles: Mapping[str, Role] = field(default_factory=lambda: {role.value: role for role in Role})
    default_scopes: Sequence[str] = ()
    default_conversions: Sequence[str] = ()

    def tenant_of(self, claims: Claims) -> str:
        name = self.tenant or _code(claims, self.tenant_claim)
        if name is None:
            raise invalid(f"The claim {self.tenant_claim} is missing.")
        return name

    def name_of(self, claims: Claims) -> str:
        name = _claim(claims, self.name_claim)
        shown = name if isinstance(name, str) and name.strip() else claims["sub"]
        return "".join(filter(str.isprintable, shown))[: checks.CODE_LENGTH]

    def require_claims_of_rights(self, claims: Claims) -> None:
        """Refuses a token whose issuer left a claim of rights out, since no default may stand in for it."""
        for name in (self.role_claim, self.scopes_claim, self.conversions_claim):
            if _is_left_out(claims, name):
                raise invalid(
                    f"The issuer left the claim {name} out of the token, as it does for a user in too many "
                    "groups. Have it send only the groups that are assigned to this application."
                )

    def grant_of(self, claims: Claims) -> Grant:
        """Refuses a token with no role or with a malformed claim."""
        held = {self.roles.get(value) for value in _texts(claims, self.role_claim, ())}
        role = next((role for role in reversed(Role) if role in held), None)
        if role is None:
            raise invalid(f"The claim {self.role_claim} names no role.")
        company, branch = (_code(claims, name) for name in (self.company_claim, self.branch_claim))
        if role is Role.ADMIN:
            return Grant(role, default_company=company, default_branch=branch)
        scopes = _texts(claims, self.scopes_claim, self.default_scopes)
        places = tuple(_place(scope, self.scopes_claim) for scope in scopes)
        conversions = _texts(claims, self.conversions_claim, self.default_conversions)
        keys = [checks.code(key, self.conversions_claim) for key in conversions]
        return Grant(
            role,
            None if EVERYTHING in scopes else places,
            None if EVERYTHING in keys else keys,
            company,
            branch,
        )


def _claim(claims: Claims, name: str) -> Any:
    """The claim of this very name, or else the one that its dots lead to."""
    if name in claims:
        return claims[name]
    value: Any = claims
    for step in name.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _is_left_out(claims: Claims, name: str) -> bool:
    """OIDC lists such claims in `_claim_names`. For groups, Entra may send `hasgroups` in its place."""
    listed = claims.get("_claim_names")
    left_out = set(listed) if isinstance(listed, dict) else set()
    if claims.get("hasgroups"):
        left_out.add("groups")
    return _claim(claims, name) is None and not left_out.isdisjoint({name, name.partition(".")[0]})


def _code(claims: Claims, name: str) -> str | None:
    value = _claim(claims, name)
    if value is not None and not isinstance(value, str):
        raise invalid(f"The claim {name} must be a string.")
    return checks.optional_code(value, name)


def _texts(claims: Claims, name: str, default: Sequence[str]) -> list[str]:
    """Sorted, so that another order is no change of rights."""
    value = _claim(claims, name)
    values = list(default) if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise invalid(f"The claim {name} must be a string or a list of strings.")
    return sorted(set(values))


def _place(scope: str, claim: str) -> Place:
    company, slash, branch = scope.partition("/")
    return Place(checks.code(company, claim), checks.code(branch, claim) if slash else None)
