"""The JSON that the import routes answer with."""

from dataclasses import asdict

from domain.basics.limits import LISTED_FAULTS
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.preview import Preview
from domain.exchange.imports.report import Report


def report_body(report: Report) -> dict[str, object]:
    places = sorted(report.places.items(), key=lambda each: (each[0].company, each[0].branch))
    return {
        "layout": report.layout,
        "dryRun": report.mode.dry_run,
        "total": report.total,
        "created": report.created,
        "changed": report.changed,
        "unchanged": report.unchanged,
        "skipped": report.skipped,
        "stockCorrections": report.stock_corrections,
        "leftOut": report.left_out,
        "returns": report.returns,
        "refundCount": report.refund_count,
        "refunds": [asdict(each) for each in report.refunds],
        "importId": report.import_id if report.has_marked and not report.is_taken_back else None,
        "held": report.held,
        "holdCount": report.hold_count,
        "holds": [asdict(hold) for hold in report.holds],
        "invoicedElsewhere": report.invoiced_elsewhere,
        "totals": [{"currency": code, "amount": f"{sum_:f}"} for code, sum_ in sorted(report.totals.items())],
        "unconfirmed": report.unconfirmed,
        "placeCount": len(places),
        "places": [asdict(place) | {"count": count} for place, count in places[:LISTED_FAULTS]],
        "newPlaceCount": len(report.new_places),
        "newPlaces": [asdict(place) for place in report.new_places[:LISTED_FAULTS]],
        "changes": [asdict(change) for change in report.changes],
        "noteCount": report.note_count,
        "notes": [asdict(note) for note in report.notes],
        "ignoredColumns": report.ignored_columns,
        "problemCount": report.problem_count,
        "problems": [asdict(problem) for problem in report.problems],
        "advice": report.advice and asdict(report.advice),
        "ignoredCount": report.ignored_count,
        "ignored": [asdict(notice) for notice in report.ignored],
    }


def preview_body(seen: Preview, subject: Subject) -> dict[str, object]:
    return {
        "layout": seen.layout,
        "layouts": seen.layouts,
        "headers": seen.headers,
        "rows": seen.rows,
        "columns": seen.columns,
        "constants": seen.constants,
        "numberPrefix": seen.options.number_prefix or None,
        "notation": {
            "dateOrder": seen.options.date_order,
            "decimalMark": seen.options.decimal_mark,
            "rates": seen.options.rates,
        },
        "ignoredColumns": seen.ignored_columns,
        "missingFields": seen.missing_fields,
        "fields": [
            {
                "name": field.name,
                "required": field.required and not field.default and field.stand_in not in seen.columns,
                "ofLine": field.of_line,
                "standIn": field.stand_in,
            }
            for field in subject.fields
            if not field.is_for_layouts
        ],
    }
