"""Creating and changing a definition."""

from dataclasses import fields, make_dataclass, replace

from db.batches import batches
from db.core.database import Transaction, changes_setup
from db.documents import drops, open_documents
from db.model.activity import Action
from db.model.codes import ConversionType, OptionType, Role
from db.model.conversions import ConversionRow, Option
from db.model.reports import INVOICE, REPORTS
from db.setup import conversions
from domain.basics import checks, limits
from domain.basics.errors import invalid
from domain.basics.patch import Changes, patched
from domain.basics.spellings import other_spelling
from domain.conversions import crediting, options, spelling
from domain.conversions.actions import registry
from domain.conversions.actions.api import StockUse
from domain.conversions.actions.invoice import CONSOLIDATE
from domain.conversions.built_in import BILLING_DELIVERIES, BLANK, DELIVERING
from domain.conversions.conditions import check_field, check_rules
from domain.conversions.routes import check_no_second_route
from domain.conversions.stock_once import check_taken_once
from domain.foundation.access.caller import Caller
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import record_saved
from domain.foundation.setup.kinds import Kinds
from domain.foundation.setup.versions import check_version, version_of

_MOST_ENTRIES = 50
_FIXED_BY_A_BATCH = {
    "source_kind": "sourceKind",
    "target_kind": "targetKind",
    "pending_quantity_field": "pendingQuantityField",
}
# Clients hold versions across an upgrade, so these leave out what no admin sets.
_Versioned = make_dataclass(
    "_Versioned", [each.name for each in fields(ConversionRow) if each.name != "is_unused"]
)


def version(definition: ConversionRow) -> str:
    own = replace(definition, switched_on=True)
    return version_of(_Versioned(*(getattr(own, each.name) for each in fields(_Versioned))))


@changes_setup
async def save_conversion(
    tx: Transaction, caller: Caller, key: str, changes: Changes, expected_version: str | None = None
) -> ConversionRow:
    caller.require(Role.ADMIN)
    checks.name(key, "input", "key")
    stored = {row.key: row for row in await tx.all(conversions.visible(caller.reach))}
    before, blank = stored.get(key), replace(BLANK, key=key, display_name=key)
    check_version(expected_version, version(before) if before else None, "definition")
    after = _checked(patched(before or blank, changes))
    _check_kinds(after, Kinds(stored.values()))
    if after.active:  # one that has gone wrong can always be switched off
        _check_action(after)
        for name, given in (("criteria", after.criteria), ("filterRules", after.filter_rules)):
            await spelling.check_attributes(tx, caller.reach, after.source_kind, given, "input", name)
    altered = [
        name
        for field, name in _FIXED_BY_A_BATCH.items()
        if getattr(before, field, None) != getattr(after, field)
    ]
    has_batches = await tx.one(batches.any_of_conversion(caller.tenant_id, key))
    if altered and has_batches:
        message = f"{altered[0]} is fixed, since {key} has batches. Create another definition instead."
        raise invalid(message, "input", altered[0])
    check_no_second_route(stored.values(), (stored | {key: after}).values())
    check_taken_once(stored.values(), (stored | {key: after}).values())
    # No definition can be deleted, so these two must not count as rival routes for a tenant that has its own.
    is_idle = key in (DELIVERING.key, BILLING_DELIVERIES.key) and not (after.active or has_batches)
    is_unused = is_idle and not await tx.one(conversions.has_made_any(caller.tenant_id, before or after))
    await tx.run(conversions.save(caller.tenant_id, replace(after, is_unused=is_unused)))
    if altered or (before and before.criteria != after.criteria):
        if field := after.pending_quantity_field:
            await tx.run(drops.move_into_pool(caller.tenant_id, after.source_kind, field))
        await tx.run(open_documents.follow_definitions(caller.tenant_id, after.source_kind))
    edits = wording.changes(before or blank, after)
    topic, named = topics.of_conversion(key), f"conversion {key}"
    record_saved(tx, caller, Action.CONVERSION_SAVED, topic, named, edits, is_new=before is None)
    return await tx.one(conversions.by_key(caller.reach, key))


def _checked(definition: ConversionRow) -> ConversionRow:
    checks.code(definition.display_name, "input", "displayName")
    if not definition.source_kind:
        raise invalid("A definition needs a source kind.", "input", "sourceKind")
    checks.name(definition.source_kind, "input", "sourceKind")
    for name, value in (
        ("targetKind", definition.target_kind),
        ("pendingQuantityField", definition.pending_quantity_field),
        ("actionName", definition.action_name or None),
    ):
        if value is not None:
            checks.name(value, "input", name)
    checks.between(definition.chunk_size, 1, limits.LINES_IN_DOCUMENT, "input", "chunkSize")
    checks.between(definition.max_attempts, 1, 100, "input", "maxAttempts")
    checks.between(definition.max_line_attempts, 1, 100, "input", "maxLineAttempts")
    checks.between(definition.sync_staging_limit, 0, limits.PICKS, "input", "syncStagingLimit")
    check_rules(definition.criteria, "input", "criteria")
    check_rules(definition.filter_rules, "input", "filterRules")
    for name, shown in (("filters", definition.filters), ("columns", definition.columns)):
        limits.at_most(_MOST_ENTRIES, shown, name, "input", name)
        for position, entry in enumerate(shown):
            check_field(entry.field, "input", name, position, "field")
            checks.code(entry.label, "input", name, position, "label")
    limits.at_most(_MOST_ENTRIES, definition.options, "options", "input", "options")
    own_options = tuple(_checked_option(option, n, definition) for n, option in enumerate(definition.options))
    if len({option.key for option in own_options}) < len(own_options):
        raise invalid("Two options have the same key.", "input", "options")
    return replace(
        definition,
        action_name=definition.action_name or None,
        options=own_options,
        report=_checked_report(definition),
    )


def _check_kinds(definition: ConversionRow, kinds: Kinds) -> None:
    for name, kind in (("sourceKind", definition.source_kind), ("targetKind", definition.target_kind)):
        if kind and (other := other_spelling(kind, kinds.known)):
            raise invalid(f"The kind {kind} differs from {other} only in case. Use that.", "input", name)


def _check_action(definition: ConversionRow) -> None:
    name, action = definition.action_name, registry.find(definition.action_name)
    if name and action is None:
        message = (
            f"There is no action {name}. Those installed are: {', '.join(sorted(registry.installed()))}."
        )
        raise invalid(message, "input", "actionName")
    if definition.checks_stock and action and action.stock_use is not StockUse.TAKES:
        message = f"The action {name} takes no stock, so it cannot check any. Switch the stock check off."
        raise invalid(message, "input", "checksStock")


def _checked_report(definition: ConversionRow) -> str | None:
    if definition.type is not ConversionType.PRINT:
        return None
    if definition.target_kind or definition.pending_quantity_field:
        raise invalid(
            "A conversion that prints has no target kind and no pending quantity field.", "input", "type"
        )
    if definition.report not in (None, *REPORTS):
        raise invalid(f"report must be one of {', '.join(REPORTS)}.", "input", "report")
    return definition.report or INVOICE


def _checked_option(option: Option, position: int, definition: ConversionRow) -> Option:
    path = ("input", "options", position)
    checks.name(option.key, *path, "key")
    checks.code(option.label, *path, "label")
    limits.at_most(_MOST_ENTRIES, option.choices, "choices", *path, "choices")
    for index, choice in enumerate(option.choices):
        checks.code(choice, *path, "choices", index)
    if (option.type is OptionType.CHOICE) != bool(option.choices):
        raise invalid("An option has choices if, and only if, its type is CHOICE.", *path, "choices")
    for reserved in (options.DOCUMENT_DATE, CONSOLIDATE, *crediting.offered(definition)):
        if option.key == reserved.key and option.type is not reserved.type:
            raise invalid(f"The option {reserved.key} is always of type {reserved.type}.", *path, "type")
    default = checks.json_object({"value": option.default}, *path, "default")["value"]
    if default is not None:
        options.check_value(option, default, *path, "default")
    return replace(option, default=default)
