"""Saving lists that belong to a company and to none of its branches: accounts and rates."""

from collections.abc import Collection
from dataclasses import dataclass, field

from db.core.database import Transaction
from db.model.access import Place
from db.model.codes import Reason
from db.model.kinds import SALES_ORDER
from db.model.setup import AccountRow
from db.setup import companies
from domain.basics import limits
from domain.basics.errors import Fault, Refusal, refusal
from domain.foundation.access.caller import Caller
from domain.foundation.setup.places import Places, load_kinds, load_places


@dataclass(slots=True)
class SavedList:
    faults: list[Fault] = field(default_factory=list)  # each has its entry's position second in its path
    created: int = 0
    changed: int = 0
    new_places: list[Place] = field(default_factory=list)
    changed_accounts: list[tuple[AccountRow, AccountRow]] = field(default_factory=list)  # before and after

    def refuse_if_faulty(self) -> None:
        if self.faults:
            raise Refusal(*self.faults[: limits.LISTED_FAULTS])


@dataclass(frozen=True, slots=True)
class WholeCompanies:
    """Those of the named companies that a caller may write to, whether they exist or not."""

    tenant_id: int
    places: Places
    covered: Collection[str]

    def admit(self, company: str, what: str, *path: str | int) -> None:
        if company not in self.covered:
            message = f"{what} need access to every branch of {company}."
            raise refusal(Reason.FORBIDDEN, message, *path, "company")
        self.places.admit(company, None, *path)

    async def create(self, tx: Transaction, codes: Collection[str]) -> list[Place]:
        """Returns those that are new."""
        await tx.run(companies.name_companies(self.tenant_id, codes))
        return self.places.new_among((code, None) for code in codes)


async def whole_companies(
    tx: Transaction, caller: Caller, codes: Collection[str], argument: str
) -> WholeCompanies:
    (await load_kinds(tx, caller.tenant_id)).check_writable(caller.reach, SALES_ORDER, argument)
    named = {(code, None) for code in codes}
    places = await load_places(tx, caller.tenant_id, named)
    covered = {company for company, _ in await tx.all(companies.covered(caller.reach, named))}
    return WholeCompanies(caller.tenant_id, places, covered)
