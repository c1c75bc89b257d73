"""Previewing or submitting a selection, and telling what came of it."""

import uuid
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, NoReturn

import typer

from cli.client.api import USER_ERRORS, Api
from cli.client.batches import BATCH, tell
from cli.client.exits import Exit, Json, Unreachable, worst_outcome
from cli.client.following import follow
from cli.client.terminal import counted, say, say_json, warn

DAY = ["%Y-%m-%d"]
Key = Annotated[str | None, typer.Option(help="Your own unique key, which makes a resend safe.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would be converted.")]
PreviewToken = Annotated[
    str | None, typer.Option(metavar="TOKEN", help="Convert no more than the dry run with this token showed.")
]

_FAULT = "{ code message documentId lineId }"
_DEPARTURES = f"leftForLater rejectedRecords {_FAULT} changedLines {{ lineId askedQuantity takenQuantity }}"
_TOTALS = "records lines documents quantity value { amount currency } total { amount currency }"
RECEIPT = f"receipt {{ replayed recordsSubmitted batches {{ {BATCH} }} {_DEPARTURES} }} {USER_ERRORS}"
_SUBMIT = f"mutation($input: SubmitConversionInput!) {{ submitConversion(input: $input) {{ {RECEIPT} }} }}"
_PREVIEW = f"""query($selection: SelectionInput!) {{ previewConversion(selection: $selection) {{
    token documentDate {_TOTALS} inStock {{ {_TOTALS} }}
    shortOfStock {_FAULT} unavailableLines {_FAULT} notes {_FAULT} {_DEPARTURES}
}} }}"""
_EXAMPLES = 5


def submit_and_follow(
    api: Api, submission: Json, key: str | None, wait: bool, patience: int, as_json: bool
) -> None:
    key = uuid.uuid4().hex if key is None else key
    receipt = send_once(api, _SUBMIT, key, input=submission | {"submissionKey": key})
    follow_receipt(api, receipt, key, wait, patience, as_json)


def follow_receipt(api: Api, receipt: Json, key: str, wait: bool, patience: int, as_json: bool) -> NoReturn:
    for rejected in receipt["rejectedRecords"]:
        warn(f"Left out: {rejected['message']}")
    _tell_changes(receipt, warn)
    if wait:
        follow(api, receipt["batches"], patience)
    if as_json:
        say_json({"submissionKey": key} | receipt)
    else:
        for batch in receipt["batches"]:
            tell(batch)
    # A rejected document is in no batch, so no batch's status tells of it.
    accepted = Exit.COMPLETED_WITH_ERRORS if receipt["rejectedRecords"] else Exit.OK
    raise typer.Exit(max(accepted, worst_outcome(receipt["batches"]) if wait else Exit.OK))


def send_once(api: Api, mutation: str, key: str, /, **variables: object) -> Json:
    try:
        receipt: Json = api.change(mutation, **variables)["receipt"]
    except Unreachable as lost:
        raise Unreachable(f"{lost} It is safe to resend with --key {key}") from None
    submitted = counted(receipt["recordsSubmitted"], "document")
    warn(f"This key had already submitted {submitted}." if receipt["replayed"] else f"Submitted {submitted}.")
    return receipt


def show_preview(api: Api, selection: Json, as_json: bool) -> Exit:
    """Returns how a submission that leaves out the same documents ends."""
    preview = api.ask(_PREVIEW, selection=selection)["previewConversion"]
    (say_json if as_json else _tell_preview)(preview)
    if not preview["records"]:
        return Exit.REFUSED
    return Exit.COMPLETED_WITH_ERRORS if preview["rejectedRecords"] else Exit.OK


def _tell_preview(preview: Json) -> None:
    say(f"Would convert {counted(preview['records'], 'document')} with {counted(preview['lines'], 'line')}.")
    if preview["documents"] != preview["records"]:
        say(f"That makes {counted(preview['documents'], 'new document')}.")
    for net, total in zip(preview["value"], preview["total"], strict=True):
        say(f"Net {net['amount']} {net['currency']}, dated {preview['documentDate']}.")
        if Decimal(total["amount"]) != Decimal(net["amount"]):
            say(f"With tax, {total['amount']} {total['currency']}.")
    _tell_changes(preview, say)
    _tell_faults("At least {} cannot be converted:", "document", preview["rejectedRecords"])
    _tell_faults("Nothing is available of at least {}:", "line", preview["unavailableLines"])
    _tell_faults("Stock is short for at least {}:", "line", preview["shortOfStock"])
    if preview["shortOfStock"]:
        nets = "".join(f", net {net['amount']} {net['currency']}" for net in preview["inStock"]["value"])
        say(f"Today's stock makes {counted(preview['inStock']['documents'], 'new document')}{nets}.")
    _tell_examples("Note: ", preview["notes"])
    say(f"To convert no more than this, submit with --preview-token={preview['token']}")


def _tell_changes(answer: Json, write: Callable[[str], None]) -> None:
    if left := answer["leftForLater"]:
        write(f"Left for later: {counted(left, 'order')} to be delivered after the next day.")
    for line in answer["changedLines"]:
        write(f"Of the {line['askedQuantity']} asked of a line, only {line['takenQuantity']} is available.")


def _tell_faults(heading: str, noun: str, faults: Sequence[Json]) -> None:
    """The heading says "at least", since a preview's lists stop at a limit."""
    if faults:
        say(heading.format(counted(len(faults), noun)))
    _tell_examples("  ", faults)


def _tell_examples(lead: str, faults: Sequence[Json]) -> None:
    for fault in faults[:_EXAMPLES]:
        say(f"{lead}{fault['message']}")
    if rest := faults[_EXAMPLES:]:
        say(f"{lead}and at least {len(rest):,} more, which --json lists.")
