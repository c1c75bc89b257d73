"""Conversion definitions."""

from typing import Any

import strawberry
from strawberry.scalars import JSON

from db.model import conversions
from db.model.codes import ConversionType, OptionType
from db.model.reports import REPORTS
from domain.conversions import options, save
from domain.conversions.actions import registry
from domain.conversions.usable import is_usable, quantity_pool
from graph.describe import field, filled, given, optional
from graph.types.filters import Condition, ConditionInput, to_conditions


@strawberry.type(description="A document field that a screen offers as a filter or shows as a column.")
class ShownField:
    label: str = field("What to call it.")
    field: str = field("Its name, as in a condition.")


@strawberry.input(description="A document field to offer as a filter or show as a column.")
class ShownFieldInput:
    label: str = field("What to call it.")
    field: str = field("Its name, as in a condition.")


@strawberry.type(description="A value that a submission may set.")
class ConversionOption:
    key: str = field("Its key in a selection's options.")
    label: str = field("What to call it.")
    type: OptionType = field("The kind of value.")
    default: JSON | None = field("Its value when left out.")
    required: bool = field("Whether it must have a value.")
    choices: list[str] = field("The values of a CHOICE.")


@strawberry.input(description="A value that a submission may set, for the action to read.")
class ConversionOptionInput:
    key: str = field("Its key in a selection's options.")
    label: str = field("What to call it.")
    type: OptionType = field("The kind of value.")
    default: JSON | None = optional("Its value when left out.")
    required: bool = field("Whether it must have a value.", default=False)
    choices: list[str] = field("The values of a CHOICE.", default_factory=list)


@strawberry.type(description="A definition: which documents become which, and how.")
class Conversion:
    key: str = field("Identifies it within the tenant.")
    display_name: str = field("What to call it.")
    version: str = field("Changes when it is edited. See expectedVersion.", lambda root: save.version(root))
    type: ConversionType = field("What it does with its sources.")
    active: bool = field("Whether an admin has it switched on.")
    usable: bool = field(
        "Whether it is active and complete, and conversions are on.", lambda root: is_usable(root)
    )
    source_kind: str = field("The kind of document that it takes.")
    target_kind: str | None = field("The kind of document that it makes.")
    pending_quantity_field: str | None = field("The quantity that it consumes.")
    quantity_pool: str | None = field(
        "Conversions with the same pool never promise the same unit twice.",
        lambda root: (
            root.pending_quantity_field and quantity_pool(root.source_kind, root.pending_quantity_field)
        ),
    )
    action_name: str | None = field("The action that decides what to make.")
    runs_in_bulk: bool = field(
        "Whether the action gets a whole chunk at once.", lambda root: registry.runs_in_bulk(root)
    )
    report: str | None = field("What a PRINT conversion prints.")
    whole_document: bool = field("Whether picking any line takes its whole record.")
    exclude_errors: bool = field(
        "Whether unavailable lines are skipped, where they would refuse the submission."
    )
    checks_stock: bool = field("Whether an action that takes stock reads and lowers it.")
    bulk_execution: bool = field("False makes even a bulk action take one record a call.")
    transaction_per_record: bool = field("Whether each record commits alone, not with its chunk.")
    sync_staging_limit: int | None = field("More picked records than this are staged in the background.")
    chunk_size: int = field("Lines in one transaction.")
    max_attempts: int = field("Attempts for a batch that cannot run at all.")
    max_line_attempts: int = field("Attempts for a record that meets an unexpected error.")
    filters: list[ShownField] = field("The filters that a screen offers.")
    columns: list[ShownField] = field("The columns that a screen shows.")
    options: list[ConversionOption] = field(
        "What a submission may set: the engine's, the action's and the definition's own options.",
        lambda root: options.offered(root),
    )
    own_options: list[ConversionOption] = field(
        "The options that were saved with it.", lambda root: root.options
    )
    criteria: list[Condition] = field("What a source must meet, on submission and again when it runs.")
    filter_rules: list[Condition] = field("Limits on what filters offer, and on what repeating runs take.")


@strawberry.input(description="Creates the definition, or changes only the fields given.")
class ConversionInput:
    key: str = field("Identifies it within the tenant.")
    display_name: str | None = optional("What to call it.")
    type: ConversionType | None = optional("CONVERT when new.")
    active: bool | None = optional("True when new.")
    source_kind: str | None = optional("Needed when new. Fixed once it has a batch.")
    target_kind: str | None = optional("Fixed once it has a batch.")
    pending_quantity_field: str | None = optional(
        "Any name for the quantity consumed. Fixed once it has a batch."
    )
    action_name: str | None = optional("invoice, credit, receive, copy, or the name of a plug-in.")
    report: str | None = optional(f"For a PRINT conversion: {' or '.join(REPORTS)}.")
    whole_document: bool | None = optional("Make picking any line take its whole record.")
    exclude_errors: bool | None = optional("Skip unavailable lines, where they would refuse the submission.")
    checks_stock: bool | None = optional("Make an action that takes stock read and lower it.")
    bulk_execution: bool | None = optional("False makes even a bulk action take one record a call.")
    transaction_per_record: bool | None = optional("Commit each record alone, not with its chunk.")
    sync_staging_limit: int | None = optional("Stage more picked records than this in the background.")
    chunk_size: int | None = optional("From 1 to 10,000 lines. 50 when new.")
    max_attempts: int | None = optional("From 1 to 100. 3 when new.")
    max_line_attempts: int | None = optional("From 1 to 100. 3 when new.")
    filters: list[ShownFieldInput] | None = optional("The filters that a screen offers.")
    columns: list[ShownFieldInput] | None = optional("The columns that a screen shows.")
    options: list[ConversionOptionInput] | None = optional(
        "Options of its own, or defaults for the built-in ones."
    )
    criteria: list[ConditionInput] | None = optional(
        "What a source must meet. When new: status IN CONFIRMED."
    )
    filter_rules: list[ConditionInput] | None = optional(
        "Limits on what filters offer and repeating runs take."
    )
    expected_version: str | None = optional(
        "Refuse the save unless it has this version. Empty: unless it is new."
    )


def to_changes(input_: ConversionInput) -> dict[str, Any]:
    changes, values = given(input_, without=("key", "expected_version")), filled(input_)
    for name in {"criteria", "filter_rules"} & values.keys():
        changes[name] = to_conditions(values[name])
    for name in {"filters", "columns"} & values.keys():
        changes[name] = tuple(conversions.ShownField(**vars(each)) for each in values[name])
    if "options" in values:
        changes["options"] = tuple(conversions.Option(**filled(each)) for each in values["options"])
    return changes


@strawberry.type(description="A value that a filter offers.")
class FilterValue:
    value: str = field("As a condition takes it.")
    label: str | None = field("An account's name.")
    records: int = field("How many sources have it.")


@strawberry.type(description="What a filter rule matches now.")
class RuleMatch:
    rule: Condition = field("The rule.")
    records: int | None = field("How many of the filter's sources meet it. Null if it is invalid.")
    error: str | None = field("Why it is invalid.")


@strawberry.type(description="Two definitions that would each take the stock of the same unit.")
class StockTakenTwice:
    keys: list[str] = field("Their keys.")
    message: str = field("What is wrong, and the remedy.")
