"""Accounts."""

from typing import Annotated

import strawberry

from db.setup import accounts
from domain.basics import checks, limits
from domain.foundation.setup.account_codes import meant_by
from domain.foundation.setup.accounts import save_accounts
from graph.context import Info
from graph.describe import EXPECTED, CompanyCode, argument, field, given
from graph.types.documents.parties import Account, AccountInput
from graph.types.errors import Answer, Payload, answer
from graph.types.pages import After, Connection, First, Pages, paged
from graph.types.places import Place, new_places_field


async def _accounts(
    info: Info,
    company: CompanyCode,
    search: Annotated[str | None, argument("Part of the code or name, in any case.")] = None,
    code: Annotated[str | None, argument("Only the account that a save with this code means.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    checks.code(company, "company")
    if code is not None:
        key = accounts.Key(company, checks.code(code, "code"))
        code = await meant_by(info.context.db, info.context.caller.tenant_id, key)
    listing = accounts.of_company(info.context.reach, company, checks.text(search, "search"), code)
    return paged(info, listing, first, after)


async def _save(
    info: Info,
    accounts: Annotated[list[AccountInput], argument(f"{limits.ACCOUNTS_IN_SAVE:,} at most.")],
    expected: Annotated[list[AccountInput] | None, argument(f"For any of those accounts. {EXPECTED}")] = None,
) -> Answer:
    changes, seen = list(map(given, accounts)), list(map(given, expected or ()))
    return await answer(info, save_accounts, changes, seen)


@strawberry.type(description="The answer to saveAccounts.")
class AccountsPayload(Payload):
    new_places: list[Place] = new_places_field()


@strawberry.type
class Query:
    accounts: Connection[Account] = field(
        "A company's accounts by code, if you may see all its branches.", _accounts
    )


@strawberry.type
class Mutation:
    save_accounts: AccountsPayload = field("Creates or changes accounts, all or none.", _save)
