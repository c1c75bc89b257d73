"""The layouts that a tenant keeps."""

from dataclasses import asdict, replace

from db.core.database import Transaction, transactional
from db.core.session import Session
from db.model.activity import Action
from db.model.codes import Reason, Role
from db.setup import companies, layouts, tenants
from db.setup.layouts import LayoutRow
from domain.basics import checks, limits
from domain.basics.errors import invalid, not_found, refusal
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts.built_in import SHOPS
from domain.exchange.imports.layouts.layout import NO_LAYOUT, Chosen, SavedLayout, Setup, fixed_value
from domain.exchange.imports.options import ImportOptions
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics
from domain.foundation.activity.recording import record, record_no_change

_OF_ONE_FILE = ("number", "reference", "date", "sourceUpdatedAt")  # the next must not take these as fixed


class LayoutRehearsed(Exception):
    """Takes back a save that has only been tried."""


async def saved_layouts(session: Session, caller: Caller) -> list[SavedLayout]:
    caller.require(Role.OPERATOR)
    return await _visible(session, caller)


async def _visible(session: Session, caller: Caller) -> list[SavedLayout]:
    """Those that name a company or branch as a fixed value show only to callers who may import there."""
    rows = await session.all(layouts.of_tenant(caller.tenant_id))
    found = [
        SavedLayout(r.name, Subject[r.subject], list(r.headers), ImportOptions(**r.options)) for r in rows
    ]
    return [layout for layout in found if _is_within(layout, caller)]


def _is_within(layout: SavedLayout, caller: Caller) -> bool:
    company, branch = fixed_value(layout.options, "company"), fixed_value(layout.options, "branch")
    return caller.reach.places is None or any(
        company in (None, place.company) and (place.branch is None or branch in (None, place.branch))
        for place in caller.reach.places
    )


async def load_setup(session: Session, caller: Caller) -> Setup:
    saved, tenant = await _visible(session, caller), await session.one(tenants.by_id(caller.tenant_id))
    return Setup(saved, await session.all(companies.visible(caller.reach)), tenant.time_zone)


async def keep_layout(tx: Transaction, caller: Caller, layout: SavedLayout) -> None:
    _check_may_change(caller)
    name = checks.code(layout.name.strip(), "saveLayout")
    if folded(name) in ("", NO_LAYOUT, *(folded(shop.name) for shop in SHOPS)):
        raise invalid(f"A layout cannot be named {checks.quoted(name)}.", "saveLayout")
    await _save(tx, caller, replace(layout, name=name))


@transactional
async def save_layout(
    tx: Transaction, caller: Caller, layout: SavedLayout, *, rehearse: bool = False
) -> None:
    """For a file that is not written in a transaction of the importer's."""
    record_no_change(tx)  # unless it differs from the stored one
    await keep_layout(tx, caller, layout)
    if rehearse:
        raise LayoutRehearsed


async def keep_payments(tx: Transaction, caller: Caller, chosen: Chosen, header: str) -> bool:
    """In the layout that is in use. A shop's own is then saved under the shop's name, with nothing else."""
    if not (chosen.shop or chosen.saved) or not _may_change(caller):
        return False
    name = chosen.name or ""
    layout = chosen.saved or SavedLayout(name, Subject.DOCUMENTS, [header], ImportOptions(layout=name))
    options = replace(layout.options, payments=chosen.options.payments)
    await _save(tx, caller, replace(layout, options=options))
    return True


async def _save(tx: Transaction, caller: Caller, layout: SavedLayout) -> None:
    name = layout.name
    others = [each for each in await saved_layouts(tx, caller) if folded(each.name) != folded(name)]
    limits.at_most(limits.IMPORT_LAYOUTS, len(others) + 1, "saved layouts", "saveLayout")
    fixed = {f: v for f, v in layout.options.constants.items() if folded(f) not in map(folded, _OF_ONE_FILE)}
    kept = replace(layout.options, constants=fixed, number_prefix=layout.options.number_prefix or None)
    options = checks.json_object(asdict(kept), "saveLayout")
    headers = [checks.text(header, "header") or "" for header in layout.headers]
    row = LayoutRow(folded(name), name, layout.subject.name, headers, options)
    if await tx.all(layouts.save(caller.tenant_id, row)):
        record(
            tx,
            caller,
            Action.LAYOUT_SAVED,
            topics.of_layout(folded(name)),
            f"Saved the import layout {checks.quoted(name)}.",
        )


@transactional
async def delete_layout(tx: Transaction, caller: Caller, name: str) -> None:
    _check_may_change(caller)
    deleted = await tx.first(layouts.delete(caller.tenant_id, folded(checks.code(name, "name"))))
    if deleted is None:
        raise not_found(f"The saved layout {checks.quoted(name)}", "name")
    summary = f"Deleted the import layout {checks.quoted(deleted)}."
    record(tx, caller, Action.LAYOUT_DELETED, topics.of_layout(folded(deleted)), summary)


def _may_change(caller: Caller) -> bool:
    return caller.reach.places is None and caller.reach.conversions is None


def _check_may_change(caller: Caller) -> None:
    caller.require(Role.OPERATOR)
    if not _may_change(caller):
        message = "A layout serves the whole tenant, so changing one needs a key without limits."
        raise refusal(Reason.FORBIDDEN, message)
