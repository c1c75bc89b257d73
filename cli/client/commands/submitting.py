"""`batchwright submit`."""

import datetime as dt
import uuid
from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.batches import BATCH, tell
from cli.client.commands.watching import PATIENCE_SECONDS, Patience, follow
from cli.client.exits import Exit, Json, Unreachable, usage, worst_outcome
from cli.client.selection import conditions, typed_options
from cli.client.terminal import AsJson, counted, say, say_json, warn

_SUBMIT = f"""mutation($input: SubmitConversionInput!) {{ submitConversion(input: $input) {{
    receipt {{ replayed recordsSubmitted batches {{ {BATCH} }} }} {USER_ERRORS}
}} }}"""
_PREVIEW = """query($selection: SelectionInput!) { previewConversion(selection: $selection) {
    token records lines quantity documentDate value { amount currency }
    shortOfStock { message documentId lineId }
} }"""
_SHORTAGES_SHOWN = 5

DAY = ["%Y-%m-%d"]
Key = Annotated[str | None, typer.Option(help="Your own unique key, which makes a resend safe.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would be converted.")]
Wait = Annotated[bool, typer.Option(help="Follow the batches to their end.")]


def submit(
    conversion: Annotated[str, typer.Argument(help="The conversion's key.")] = "sales.order-to-invoice",
    company: Annotated[str | None, typer.Option(help="Only this company's documents.")] = None,
    branch: Annotated[str | None, typer.Option(help="Only this branch's documents.")] = None,
    date_from: Annotated[
        dt.datetime | None, typer.Option("--from", formats=DAY, help="Dated on or after this day.")
    ] = None,
    date_to: Annotated[
        dt.datetime | None, typer.Option("--to", formats=DAY, help="Dated on or before this day.")
    ] = None,
    period: Annotated[
        str | None,
        typer.Option(help="today, yesterday, last-7-days, last-30-days, this-month or last-month."),
    ] = None,
    numbers: Annotated[list[str] | None, typer.Option("--number", help="Only these documents.")] = None,
    search: Annotated[str | None, typer.Option(help="Part of the number, account or reference.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="A condition, with =, !=, >= or <=.")
    ] = None,
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="KEY=VALUE", help="An option of the conversion.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="A name for the batches.")] = None,
    priority: Annotated[int | None, typer.Option(help="Lower runs first.")] = None,
    run_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Reserve now, and convert at this time.")
    ] = None,
    key: Key = None,
    dry_run: DryRun = False,
    preview_token: Annotated[
        str | None,
        typer.Option(metavar="TOKEN", help="Convert no more than the dry run with this token showed."),
    ] = None,
    wait: Wait = True,
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Convert every document that the filters match, and follow the batches."""
    with connected(as_json) as api:
        matching = given(
            company=company,
            branch=branch,
            dateFrom=date_from and date_from.date().isoformat(),
            dateTo=date_to and date_to.date().isoformat(),
            datePreset=period and period.upper().replace("-", "_"),
            numbers=numbers,
            search=search,
            where=conditions(where or ()),
        )
        selection = {
            "conversion": conversion,
            "allMatching": matching,
            "options": typed_options(api, conversion, options or ()),
            **given(previewToken=preview_token),
        }
        terms = given(label=label, priority=priority, runAt=_moment(run_at))
        if dry_run:
            show_preview(api, selection, as_json)
        else:
            submit_and_follow(api, terms | {"selection": selection}, key, wait, patience, as_json)


def submit_and_follow(
    api: Api, submission: Json, key: str | None, wait: bool, patience: int, as_json: bool
) -> None:
    key = uuid.uuid4().hex if key is None else key
    receipt = _send(api, submission | {"submissionKey": key})
    if wait:
        follow(api, receipt["batches"], patience)
    if as_json:
        say_json({"submissionKey": key} | receipt)
    else:
        for batch in receipt["batches"]:
            tell(batch)
    raise typer.Exit(worst_outcome(receipt["batches"]) if wait else Exit.OK)


def given(**values: object) -> Json:
    """An empty text is kept, so that a script's unset variable does not widen a filter."""
    return {name: value for name, value in values.items() if value is not None}


def _moment(text: str | None) -> str | None:
    if text is None:
        return None
    try:
        return dt.datetime.fromisoformat(text).astimezone(dt.UTC).isoformat()
    except (ValueError, OverflowError):
        raise usage(f"--run-at takes a time such as 2030-01-31T18:00, not {text!r}.") from None


def _send(api: Api, submission: Json) -> Json:
    try:
        receipt: Json = api.change(_SUBMIT, input=submission)["receipt"]
    except Unreachable as lost:
        raise Unreachable(f"{lost} It is safe to resend with --key {submission['submissionKey']}") from None
    submitted = counted(receipt["recordsSubmitted"], "document")
    warn(f"This key had already submitted {submitted}." if receipt["replayed"] else f"Submitted {submitted}.")
    return receipt


def show_preview(api: Api, selection: Json, as_json: bool) -> None:
    preview = api.ask(_PREVIEW, selection=selection)["previewConversion"]
    if as_json:
        return say_json(preview)
    say(f"Would convert {counted(preview['records'], 'document')} with {counted(preview['lines'], 'line')}.")
    for value in preview["value"]:
        say(f"Net {value['amount']} {value['currency']}, dated {preview['documentDate']}.")
    if short := preview["shortOfStock"]:
        say(f"Stock is short for at least {counted(len(short), 'line')}:")
    for line in short[:_SHORTAGES_SHOWN]:
        say(f"  {line['message']}")
    if "allMatching" in selection:
        say(f"To convert no more than this, submit with --preview-token={preview['token']}")
    return None
