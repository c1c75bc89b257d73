"""An import's report, and its questions, in the words of the terminal."""

import shlex
from decimal import Decimal
from pathlib import Path

from cli.client.exits import Json
from cli.client.places import place_name
from cli.client.terminal import counted, say, warn

_FLAGS = {
    "dateOrder": "--date-order",
    "decimalMark": "--decimal-mark",
    "rates": "--rates",
    "taxAmounts": "--tax-amounts",
    "layout": "--layout",
}


def with_flags(error: Json) -> str:
    """The server's message, and the flag that settles it."""
    option, choices, about = error.get("option"), error.get("choices", []), error.get("about", [])
    if option in _FLAGS:
        advice = "Use " + " or ".join(f"{_FLAGS[option]} {shlex.quote(choice)}" for choice in choices)
    elif option == "status":
        flags = " ".join(f"--status {shlex.quote(f'{value}=STATUS')}" for value in about or ["VALUE"])
        advice = f"Use {flags}" + (f", where STATUS is one of {', '.join(choices)}" if choices else "")
    elif option == "payment":
        flags = " ".join(f"--payment {shlex.quote(f'{value}=PREPAID')}" for value in about or ["METHOD"])
        advice = f"Use {flags}, or UNPAID in place of PREPAID. The answer is kept"
    elif option == "map":
        advice = (
            f"Use --map {about[0]}=COLUMN or --set {about[0]}=VALUE" if about else "See --map FIELD=COLUMN"
        )
    elif option == "set":
        advice = "See --set FIELD=VALUE"
    elif option == "encoding":
        advice = "Use --encoding cp1252 or --encoding utf-16, for example"
    elif option in ("sheet", "skipInvalid"):
        advice = "Use --sheet NAME" if option == "sheet" else "Use --skip-invalid for that"
    else:
        advice = ""
    return f"{error['message']} {advice}".rstrip()


def tell(file: Path, report: Json, noun: str) -> None:
    if report.get("layout"):
        say(f"{file}: read with the layout {report['layout']}")
    elif ignored := report.get("ignoredColumns"):
        warn(f"{file}: ignored columns: {', '.join(ignored)}")
    for key, count, what in (
        ("notes", "noteCount", "note"),
        ("problems", "problemCount", "problem"),
        ("ignored", "ignoredCount", "ignored save"),
        ("holds", "holdCount", "held order"),
    ):
        listed = report.get(key, [])
        for each in listed:
            warn(f"{file}: {_placed(each)}")
        _tell_unlisted(file, report.get(count, 0) - len(listed), what)
    if any("number prefix" in each["message"] for each in report.get("problems", ())):
        warn(f"{file}: For another store's file, use --number-prefix TEXT")
    if any("source update time" in each["message"] for each in report.get("ignored", ())):
        warn(f"{file}: To give every document in the file a time, use --set sourceUpdatedAt=TIME")
    if advice := report.get("advice"):
        warn(f"{file}: {advice['message']} Use --map {advice['unmap']}=")
    if "errors" not in report or report.get("dryRun"):
        _tell_refunds(file, report)
        _tell_changes(file, report, noun)
        _tell_places(file, report, noun)
        _tell_counts(file, report, noun)


def _tell_unlisted(file: Path, count: int, what: str) -> None:
    if count:
        warn(f"{file}: {counted(count, f'more {what}')} not listed")


def _tell_refunds(file: Path, report: Json) -> None:
    for each in report["refunds"]:
        say(f"{file}: {_placed(each)}")
    _tell_unlisted(file, report["refundCount"] - len(report["refunds"]), "return")


def _tell_changes(file: Path, report: Json, noun: str) -> None:
    verb = "would change" if report["dryRun"] else "changed"
    for change in report["changes"]:
        totals = f": total {change['before']}, then {change['after']} {change['currency']}"
        fields = ", ".join(_with_move(name, change["moves"].get(name)) for name in change["fields"])
        say(f"{file}: {change['document']} {verb} in {fields}{totals if change['currency'] else ''}")
    if report["changes"]:
        _tell_unlisted(file, report["changed"] - len(report["changes"]), f"changed {noun}")


def _with_move(name: str, move: Json | None) -> str:
    if not move:
        return name
    before, after = (" ".join(move[each].split()) or "none" for each in ("before", "after"))
    return f"{name} (from {before} to {after})"


def _tell_places(file: Path, report: Json, noun: str) -> None:
    for place in report["places"]:
        say(f"{file}: {counted(place['count'], noun)} for {place_name(place)}")
    _tell_unlisted(file, report["placeCount"] - len(report["places"]), "place")
    for place in report["newPlaces"]:
        say(f"{file}: {'would create' if report['dryRun'] else 'created'} {place_name(place)}")
    _tell_unlisted(file, report["newPlaceCount"] - len(report["newPlaces"]), "new place")


def _tell_counts(file: Path, report: Json, noun: str) -> None:
    counts = [f"{report[key]:,} {key}" for key in ("created", "changed", "unchanged", "skipped")]
    if report["stockCorrections"]:
        counts.append(f"{counted(report['stockCorrections'], 'stock correction')} left out")
    if report["leftOut"]:
        counts.append(f"{report['leftOut']:,} not to be billed and left out")
    say(f"{file}: {counted(report['total'], noun)}: {', '.join(counts)}")
    among = [counted(report["returns"], "return")] if report["returns"] else []
    among += [f"{count:,} invoiced elsewhere"] if (count := report["invoicedElsewhere"]) else []
    among += [f"{count:,} {status}" for status, count in sorted(report["unconfirmed"].items())]
    if among:
        say(f"{file}: among them {', '.join(among)}")
    totals = [f"{Decimal(each['amount']):,f} {each['currency']}" for each in report["totals"]]
    if totals and (report["dryRun"] or report["layout"]):
        say(f"{file}: confirmed{', less returns' if report['returns'] else ''}: {', '.join(totals)}")
    if count := report["refundCount"]:
        verb = "would be saved" if report["dryRun"] else "saved"
        say(f"{file}: {counted(count, 'return')} {verb} for refunds and cancellations, and not yet credited")
    if held := report["holdCount"]:
        verb = "would be held" if report["dryRun"] else "held"
        warn(f"{file}: {counted(held, 'order')} {verb}. Release each, or import a newer export")
    if report["dryRun"]:
        say(f"{file}: dry run, so nothing was saved")


def _placed(remark: Json) -> str:
    """A problem or a note, after as much of its place as it has."""
    place = ", ".join(f"{key} {remark[key]}" for key in ("row", "column") if remark[key])
    document = f" ({remark['document']})" if remark["document"] else ""
    return f"{place}{document}: {remark['message']}" if place else str(remark["message"])
