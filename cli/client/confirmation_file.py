"""Checking or submitting a file of confirmations, and telling what came of it."""

import json
import uuid
from pathlib import Path

from cli.client import batches
from cli.client.api import Api
from cli.client.exits import Exit, Json, Unreachable, usage, worst_outcome
from cli.client.following import follow
from cli.client.import_report import with_flags
from cli.client.terminal import counted, say, say_json, warn
from cli.client.uploading import Query, report_of, sent

_LISTED_ROWS = 10
_FATES = {"repeats": "ignored", "rejections": "rejected", "failures": "would fail"}


def query_of(selection: Json, terms: Json, reading: Query) -> Query:
    """Of the filters, only the company means something for a file."""
    matching = dict(selection["allMatching"])
    company = matching.pop("company", None)
    if any(value != [] for value in matching.values()):
        raise usage("A file names its own documents, so --file goes with no filter but --company.")
    named = terms | {name: selection[name] for name in ("conversion", "previewToken") if name in selection}
    return [
        *reading,
        *([] if company is None else [("set", f"company={company}")]),
        *((name, str(value)) for name, value in named.items()),
        ("options", json.dumps(selection["options"])),
    ]


def check(api: Api, file: Path, query: Query, as_json: bool) -> Exit:

    report = _send(api, file, [*query, ("dryRun", "true")], as_json)
    if as_json:
        say_json(report)
    elif "errors" not in report:
        _tell_preview(report["preview"])
    return _outcome(report)


def submit(
    api: Api, file: Path, query: Query, key: str | None, wait: bool, patience: int, as_json: bool
) -> Exit:
    key = uuid.uuid4().hex if key is None else key
    try:
        report = _send(api, file, [*query, ("submissionKey", key)], as_json)
        found = api.by_ids("Batch", [batch["id"] for batch in report.get("batches", ())], batches.BATCH)
        opened = list(filter(None, found))
    except Unreachable as lost:
        raise Unreachable(f"{lost} It is safe to resend with --key {key}") from None
    if wait:
        follow(api, opened, patience)
    if as_json:
        say_json({"submissionKey": key} | report | {"batches": opened})
    else:
        batches.tell_all(opened, as_json=False)
    return max(_outcome(report), worst_outcome(opened) if wait else Exit.OK)


def _outcome(report: Json) -> Exit:
    if "errors" in report:
        return Exit.REFUSED
    return Exit.COMPLETED_WITH_ERRORS if report["rejected"] or report["failures"] else Exit.OK


def _send(api: Api, file: Path, query: Query, as_json: bool) -> Json:
    with sent(api, file, file, "imports/confirmations", query) as response:
        report = report_of(api, response)
    if "total" in report and not as_json:
        _tell(file, report)
    for error in report.get("errors", ()):
        warn(f"{file}: {with_flags(error)}")
    return report


def _tell(file: Path, report: Json) -> None:
    if report["layout"]:
        say(f"{file}: read with the layout {report['layout']}")
    elif report["ignoredColumns"]:
        warn(f"{file}: ignored columns: {', '.join(report['ignoredColumns'])}")
    for note in report["notes"]:
        warn(f"{file}: {_placed(note)}")
    for listed, fate in _FATES.items():
        for finding in report[listed]:
            name = " ".join(filter(None, (finding["number"], finding["reference"])))
            for problem in finding["problems"]:
                cause = _placed(problem) if problem["column"] or len(finding["rows"]) > 1 else None
                warn(f"{file}: {fate}: {name} ({_rows(finding['rows'])}): {cause or problem['message']}")
    counts = ", ".join(f"{report[name]:,} {name}" for name in ("accepted", "ignored", "rejected"))
    earlier = ", when this key was first used" if report["replayed"] else ""
    say(f"{file}: {counted(report['total'], 'confirmation')}: {counts}{earlier}")


def _rows(rows: list[int]) -> str:
    more = f" and {len(rows) - _LISTED_ROWS:,} more" if len(rows) > _LISTED_ROWS else ""
    return f"{'rows' if len(rows) > 1 else 'row'} {', '.join(map(str, rows[:_LISTED_ROWS]))}{more}"


def _placed(remark: Json) -> str:
    place = ", ".join(f"{key} {remark[key]}" for key in ("row", "column") if remark[key])
    return f"{place}: {remark['message']}" if place else str(remark["message"])


def _tell_preview(preview: Json | None) -> None:
    if preview:
        totals = "".join(f", {each['amount']} {each['currency']}" for each in preview["totals"])
        say(f"With today's stock, that makes {counted(preview['documents'], 'new document')}{totals}.")
        for note in preview["notes"]:
            say(f"Note: {note}")
        say(f"To convert no more than this, submit with --preview-token={preview['token']}")
    say("Dry run, so nothing was submitted.")
