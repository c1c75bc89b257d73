"""The table of a document's lines, and below them its allowances and charges."""

from collections.abc import Callable
from typing import Any, NamedTuple

from db.model.documents import Adjustment, Document, Line
from domain.documents.money import amount_of
from domain.documents.tax_categories import shown
from domain.rendering.printing.wording.language import Language
from domain.rendering.printing.wording.summary import rate_writer

_MOST_LINE_BREAKS = 100_000  # Some 2,000 pages. Each page takes memory, and breaks alone could make 100,000.


class _Column(NamedTuple):
    heading: str
    role: str  # A "figure" never wraps, a "label" may, and "prose" takes the width that is left.
    of_line: Callable[[Line], str | None]
    of_adjustment: Callable[[Adjustment], str | None] = lambda adjustment: None


def line_table(document: Document, language: Language, *, priced: bool) -> dict[str, Any]:
    columns = _goods(document, language) + (_prices(document, language) if priced else [])
    rows = [[column.of_line(line) or "" for column in columns] for line in document.lines]
    if priced:
        rows += [[column.of_adjustment(each) or "" for column in columns] for each in document.adjustments]
    return {
        "columns": [{"heading": language.say(column.heading), "role": column.role} for column in columns],
        "rows": rows,
    }


def _goods(document: Document, language: Language) -> list[_Column]:
    lines = document.lines
    described = any(line.description for line in lines)
    merged = any(line.order_number for line in lines)
    several_sources = len({line.source_document_number for line in lines}) > 1
    sources_are_orders = all(line.source_document_number == line.order_number for line in lines)

    is_run_together = sum(len((line.description or "").splitlines()) for line in lines) > _MOST_LINE_BREAKS

    def description(line: Line) -> str | None:
        return (
            " ".join(line.description.split()) if is_run_together and line.description else line.description
        )

    def order(line: Line) -> str:
        reference = line.buyer_reference and f"{language.say('Ref.')} {line.buyer_reference}"
        return "\n".join(filter(None, [line.order_number, reference]))

    def type_of(adjustment: Adjustment) -> str:
        return language.say(adjustment.type.title())

    def reason(adjustment: Adjustment) -> str:
        words = language.say(adjustment.reason)  # An import words its own in English.
        return f"{words} ({language.percent(adjustment.percent)})" if adjustment.percent else words

    wanted = [
        (True, _Column("No.", "figure", lambda line: str(line.number))),
        (merged, _Column("Order", "label", order, lambda adjustment: adjustment.order_number)),
        (
            several_sources and not sources_are_orders,
            _Column("Based on", "label", lambda line: line.source_document_number),
        ),
        (described, _Column("Item", "label", lambda line: line.item, type_of)),
        (described, _Column("Description", "prose", description, reason)),
        (not described, _Column("Item", "prose", lambda line: line.item, reason)),
        (True, _Column("Quantity", "figure", lambda line: language.figure(line.quantity))),
        (any(line.unit for line in lines), _Column("Unit", "label", lambda line: line.unit)),
    ]
    return [column for is_wanted, column in wanted if is_wanted]


def _prices(document: Document, language: Language) -> list[_Column]:
    currency, write_rate = document.currency, rate_writer(document, language)
    basis = language.say("Gross" if document.prices_include_tax else "Net")

    def discount(line: Line) -> str | None:
        return language.percent(line.discount_percent) if line.discount_percent else None

    def rate(adjustment: Adjustment) -> str | None:
        rates = {shown(share.rate) for share in adjustment.shares}
        return write_rate(*rates.pop()) if len(rates) == 1 else None

    def amount(line: Line) -> str:
        return language.money(
            amount_of(line, currency) if document.prices_include_tax else line.net, currency
        )

    def signed(adjustment: Adjustment) -> str:
        return language.money(adjustment.billed_amount * adjustment.sign, currency)

    wanted = [
        (True, _Column("Unit price", "figure", lambda line: language.money(line.unit_price, currency))),
        (any(line.discount_percent for line in document.lines), _Column("Discount", "figure", discount)),
        (not document.taxes, _Column("Tax", "figure", lambda line: write_rate(*shown(line.rate)), rate)),
        (True, _Column(f"{basis} {currency}", "figure", amount, signed)),
    ]
    return [column for is_wanted, column in wanted if is_wanted]
