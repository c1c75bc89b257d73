"""Companies and branches come to exist when first named, unless that is another spelling of one that does."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from unicodedata import normalize

from db.core import locks
from db.core.database import Transaction
from db.model.access import Reach
from db.model.codes import Reason
from db.model.setup import CompanyRow
from db.setup import companies
from domain.checks import quoted
from domain.errors import invalid, refusal


def _folded(code: str) -> str:
    return normalize("NFKC", code).casefold().strip()


def other_spelling(code: str, known: Collection[str]) -> str | None:
    if code in known:
        return None
    return min((other for other in known if _folded(other) == _folded(code)), default=None)


class Places:
    def __init__(self, stored: Collection[CompanyRow]) -> None:
        self._companies = {company.code: company for company in stored}
        self._branches = defaultdict(set, {company.code: set(company.branches) for company in stored})

    def company(self, code: str) -> CompanyRow:
        return self._companies.get(code) or CompanyRow(code=code)

    def has(self, company: str, branch: str | None) -> bool:
        return company in self._branches and (branch is None or branch in self._branches[company])

    def check_company(self, company: str, *path: str | int) -> None:
        _check("company", company, self._branches, *path)

    def admit(self, company: str, branch: str | None, *path: str | int) -> None:
        self.check_company(company, *path, "company")
        known = self._branches[company]
        if branch is not None:
            _check("branch", branch, known, *path, "branch")
            known.add(branch)


def _check(what: str, code: str, known: Collection[str], *path: str | int) -> None:
    if other := other_spelling(code, known):
        message = f"The {what} {quoted(code)} differs from {quoted(other)} only in case or spaces. Use that."
        raise invalid(message, *path)


async def load_places(
    tx: Transaction, tenant_id: int, named: Iterable[tuple[str, str | None]] = ()
) -> Places:
    """Until the commit, nobody else can add a spelling of those `named` that are new."""
    reading = companies.visible(Reach(tenant_id))
    places = Places(await tx.all(reading))
    if growing := {_folded(company) for company, branch in named if not places.has(company, branch)}:
        await tx.all(locks.new_places(tenant_id, growing))
        places = Places(await tx.all(reading))
    return places


def check_covered(company: str, branch: str, covered: Collection[tuple[str, str]]) -> None:
    if (company, branch) not in covered:
        raise refusal(Reason.FORBIDDEN, f"You have no access to branch {branch} of {company}.", "branch")
