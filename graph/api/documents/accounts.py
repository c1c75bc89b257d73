"""Accounts."""

from typing import Annotated

import strawberry

from db.setup import accounts
from domain import checks, limits
from domain.setup.accounts import save_accounts
from graph.context import Info
from graph.describe import EXPECTED, argument, field, given
from graph.types.documents.parties import Account, AccountInput
from graph.types.errors import Answer, UserError, answer, errors_field
from graph.types.pages import After, Connection, First, Pages, paged


def _accounts(
    info: Info,
    company: Annotated[str, argument("The company's code.")],
    search: Annotated[str | None, argument("Part of the code or name, in any case.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    listing = accounts.of_company(
        info.context.reach, checks.code(company, "company"), checks.text(search, "search")
    )
    return paged(info, listing, first, after)


async def _save(
    info: Info,
    accounts: Annotated[list[AccountInput], argument(f"{limits.ACCOUNTS_IN_SAVE:,} at most.")],
    expected: Annotated[list[AccountInput] | None, argument(f"For any of those accounts. {EXPECTED}")] = None,
) -> Answer:
    changes, seen = list(map(given, accounts)), list(map(given, expected or ()))
    return await answer(save_accounts(info.context.db, info.context.caller, changes, seen))


@strawberry.type(description="The answer to saveAccounts.")
class AccountsPayload:
    errors: list[UserError] = errors_field()


@strawberry.type
class Query:
    accounts: Connection[Account] = field(
        "A company's accounts by code, if you may see all its branches.", _accounts
    )


@strawberry.type
class Mutation:
    save_accounts: AccountsPayload = field("Creates or changes accounts, all or none.", _save)
