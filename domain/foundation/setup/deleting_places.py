"""Deleting a company or a branch that nothing uses, such as a mistyped one."""

from db.core.database import Transaction, changes_setup
from db.model.access import Place
from db.model.activity import Action, Topic
from db.model.codes import Role
from db.setup import places
from db.setup.places import Uses
from domain.basics import checks
from domain.basics.errors import invalid, not_found
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics
from domain.foundation.activity.recording import record
from domain.foundation.activity.wording import several
from domain.foundation.setup.places import load_places


@changes_setup
async def delete_place(tx: Transaction, caller: Caller, place: Place, *, with_contents: bool) -> None:
    """No save runs beside it. One that comes later creates the place anew."""
    caller.require(Role.ADMIN)
    company, branch = checks.code(place.company, "company"), place.branch
    if branch is None:
        name, argument = f"company {company}", "company"
        action, topic = Action.COMPANY_DELETED, topics.of_company(company)
    else:
        name, argument = f"branch {checks.code(branch, 'branch')} of {company}", "branch"
        action, topic = Action.BRANCH_DELETED, Topic(company, branch).about("company", company, branch)
    if not (await load_places(tx, caller.tenant_id)).has(company, branch):
        raise not_found(f"The {name}", argument)
    uses = await tx.one(places.uses(caller.tenant_id, place))
    if use := _first_use(uses):
        raise invalid(f"The {name} cannot be deleted, since it has {use}.", argument)
    contents = _contents(uses)
    if contents and not with_contents:
        message = f"The {name} has {contents}, so it can only be deleted with its contents."
        raise invalid(message, "withContents")
    await tx.run(*places.delete(caller.tenant_id, place))
    record(tx, caller, action, topic, f"Deleted the {name}{contents and ', with its '}{contents}.")


def _contents(uses: Uses) -> str:
    named = {
        "stock": uses.item,
        "accounts": uses.account,
        "item rates": uses.rated_item,
        "exchange rates": uses.rated_currency,
    }
    return several([what for what, one in named.items() if one])


def _first_use(uses: Uses) -> str | None:
    named = {
        "document": uses.document,
        "batch": uses.batch,
        "schedule": uses.schedule,
        "webhook": uses.webhook,
    }
    return next((f"the {what} {checks.quoted(name)}" for what, name in named.items() if name), None)
