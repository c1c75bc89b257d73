"""Deleting a company or a branch."""

from typing import Annotated

import strawberry

from db.model.access import Place
from domain.foundation.setup.deleting_places import delete_place
from graph.context import Info
from graph.describe import CompanyCode, argument, field
from graph.types.errors import Answer, DeletePayload, answer_with


async def _delete_company(
    info: Info,
    company: CompanyCode,
    with_contents: Annotated[bool, argument("Delete its stock, accounts and rates too.")] = False,
) -> Answer:
    return await answer_with(company, info, delete_place, Place(company), with_contents=with_contents)


async def _delete_branch(
    info: Info,
    company: CompanyCode,
    branch: Annotated[str, argument("The branch's code.")],
    with_contents: Annotated[bool, argument("Delete its stock too.")] = False,
) -> Answer:
    return await answer_with(branch, info, delete_place, Place(company, branch), with_contents=with_contents)


@strawberry.type
class Mutation:
    delete_company: DeletePayload = field(
        "Deletes an unused company, with its details, branches and series. For admins.", _delete_company
    )
    delete_branch: DeletePayload = field("Deletes an unused branch. For admins.", _delete_branch)
