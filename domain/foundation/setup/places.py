"""Companies and branches come to exist when first named, unless that is another spelling of one that does."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from db.core import locks
from db.core.database import Transaction
from db.core.session import Session
from db.model.access import Place, Reach
from db.model.codes import Reason
from db.model.setup import CompanyRow
from db.setup import companies, conversions
from domain.basics.errors import refusal
from domain.basics.spellings import check_spelling, without_case
from domain.foundation.setup.kinds import Kinds


class Places:
    def __init__(self, stored: Collection[CompanyRow]) -> None:
        self._companies = {company.code: company for company in stored}
        self._branches = defaultdict(set, {company.code: set(company.branches) for company in stored})

    def company(self, code: str) -> CompanyRow:
        return self._companies.get(code) or CompanyRow(code=code)

    def has(self, company: str, branch: str | None) -> bool:
        return company in self._branches and (branch is None or branch in self._branches[company])

    def new_among(self, written: Iterable[tuple[str, str | None]]) -> list[Place]:
        """What writing to these places has created. A new company comes before its branches."""
        new = []
        for company, branch in sorted(set(written)):
            if company not in self._companies:
                new.append(Place(company))
            if branch is not None and branch not in self.company(company).branches:
                new.append(Place(company, branch))
        return list(dict.fromkeys(new))

    def check_company(self, company: str, *path: str | int) -> None:
        check_spelling("company", company, self._branches, *path)

    def admit(self, company: str, branch: str | None, *path: str | int) -> None:
        self.check_company(company, *path, "company")
        known = self._branches[company]
        if branch is not None:
            check_spelling("branch", branch, known, *path, "branch")
            known.add(branch)


async def read_places(session: Session, tenant_id: int) -> Places:
    return Places(await session.all(companies.visible(Reach(tenant_id))))


async def load_places(
    tx: Transaction, tenant_id: int, named: Iterable[tuple[str, str | None]] = ()
) -> Places:
    """Until the commit, nobody else can add a spelling of those `named` that are new."""
    places = await read_places(tx, tenant_id)
    if growing := {without_case(company) for company, branch in named if not places.has(company, branch)}:
        await tx.all(locks.new_places(tenant_id, growing))
        places = await read_places(tx, tenant_id)
    return places


def check_covered(company: str, branch: str, covered: Collection[tuple[str, str]]) -> None:
    if (company, branch) not in covered:
        raise refusal(Reason.FORBIDDEN, f"You have no access to branch {branch} of {company}.", "branch")


async def load_kinds(session: Session, tenant_id: int) -> Kinds:
    return Kinds(await session.all(conversions.visible(Reach(tenant_id))))
