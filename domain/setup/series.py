"""Drawing numbers from a series, and setting one up."""

from dataclasses import dataclass, replace

from db.batches import batches
from db.core.database import Transaction, changes_setup
from db.core.session import Session
from db.documents import documents
from db.model.codes import Role
from db.model.setup import SeriesRow
from db.setup import series
from domain import checks
from domain.access.caller import Caller
from domain.documents.loading import load_kinds
from domain.errors import invalid
from domain.patch import Changes, patched
from domain.setup import numbering
from domain.setup.places import load_places


@dataclass(slots=True)
class Draw:
    numbers: list[str]
    run: str  # serials have no gap within one run
    first_serial: int
    document_ids: list[int]


async def draw(
    tx: Transaction, tenant_id: int, company: str, kind: str, *, year: int, branch: str | None, count: int
) -> Draw:
    """The series stays locked until the commit, and a rollback gives the numbers back."""
    drawing = series.draw(
        tenant_id, company, kind, year, count, ids=0 if kind == numbering.BATCHES else count
    )
    drawn = await tx.first(drawing)
    if drawn is None:
        default = numbering.default_series(company, kind)
        default.first_number = await _highest_taken(tx, tenant_id, default) + 1
        await tx.run(series.create(tenant_id, default))
        drawn = await tx.one(drawing)
    end = numbering.next_serial(drawn, year)
    serials = range(end - count, end)
    run = f"{drawn.edition}/{numbering.period(drawn, year)}"
    return Draw(numbering.numbers(drawn, serials, year, branch), run, serials[0], drawn.document_ids)


async def _highest_taken(session: Session, tenant_id: int, row: SeriesRow) -> int:
    regex = numbering.as_regex(row)
    if row.kind == numbering.BATCHES:
        return int(await session.one(batches.highest_serial(tenant_id, regex)))
    return int(await session.one(documents.highest_serial(tenant_id, row.company, row.kind, regex)))


async def list_series(session: Session, caller: Caller) -> list[SeriesRow]:
    caller.require(Role.ADMIN)
    return await session.all(series.of_tenant(caller.tenant_id))


@changes_setup
async def save_series(
    tx: Transaction, caller: Caller, company: str | None, kind: str | None, changes: Changes
) -> SeriesRow:
    """A changed series starts afresh, at its first number."""
    stored = {(row.company, row.kind): row for row in await list_series(tx, caller)}
    key = await _checked_key(tx, caller, company, kind)
    before = stored.get(key)
    wanted = patched(before or numbering.default_series(*key), changes)
    if wanted == before:
        return wanted
    numbering.check_series(wanted)
    highest = await _highest_taken(tx, caller.tenant_id, wanted)
    if highest >= wanted.first_number:
        message = (
            f"This series could issue a number that exists. Change the pattern, or start at {highest + 1}."
        )
        raise invalid(message, "input", "firstNumber")
    await tx.run(series.restart(caller.tenant_id, wanted))
    return replace(wanted, issued={})


async def _checked_key(
    tx: Transaction, caller: Caller, company: str | None, kind: str | None
) -> tuple[str, str]:
    if company is None and kind is None:
        return numbering.BATCHES, numbering.BATCHES
    if company is None or kind is None:
        raise invalid(
            "Give a company and a kind for document numbers, or neither for batch numbers.", "input"
        )
    (await load_kinds(tx, caller.tenant_id)).check_known(kind, "input", "kind")
    checks.code(company, "input", "company")
    (await load_places(tx, caller.tenant_id)).check_company(company, "input", "company")
    return company, kind
