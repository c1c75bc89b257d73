"""The table of a document's lines, and below them its allowances and charges."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from db.model.documents import BY_OWN_TAXES, Adjustment, Document, Line, Rate
from domain.documents import pricing
from domain.documents.corrections.further_charges import is_from_carrier
from domain.documents.money import amount_of
from domain.documents.tax_categories import shown
from domain.documents.translations import imported_name
from domain.rendering.facts import origins
from domain.rendering.facts.mentions import bears_vat, item_names
from domain.rendering.facts.units import unit_in
from domain.rendering.printing.wording.language import Language
from domain.rendering.printing.wording.summary import rate_writer

_MOST_LINE_BREAKS = 100_000  # Some 2,000 pages. Each page takes memory, and breaks alone could make 100,000.
_NAMING = "No.", "Order", "Description"


class _Column(NamedTuple):
    heading: str
    role: str  # A "figure" never wraps, a "label" may, and "prose" takes the width that is left.
    of_line: Callable[[Line], str | None]
    of_adjustment: Callable[[Adjustment], str | None] = lambda adjustment: None


def line_table(document: Document, language: Language, *, priced: bool) -> dict[str, Any]:
    columns = _goods(document, language) + (_prices(document, language) if priced else [])
    rows = [_row(line, columns) for line in document.lines]
    if priced:
        rows += [[column.of_adjustment(each) or "" for column in columns] for each in document.adjustments]
    is_vat = bears_vat(document)
    return {
        "columns": [
            {"heading": language.say(each.heading, is_vat=is_vat), "role": each.role} for each in columns
        ],
        "rows": rows,
    }


def _row(line: Line, columns: list[_Column]) -> list[str]:
    """The line that carries further charges only announces them, since they have rows of their own."""
    is_whole = not is_from_carrier(line)
    return [(each.of_line(line) or "") if is_whole or each.heading in _NAMING else "" for each in columns]


def _goods(document: Document, language: Language) -> list[_Column]:
    lines = document.lines
    described = any(line.description for line in lines)
    several_sources = len({line.source_document_number for line in lines} - {None}) > 1
    is_run_together = sum(len((line.description or "").splitlines()) for line in lines) > _MOST_LINE_BREAKS

    def item(line: Line) -> str:
        return item_names(line, language.code)[0]

    def description(line: Line) -> str | None:
        words = item_names(line, language.code)[1]
        return " ".join(words.split()) if is_run_together and words else words

    def order(line: Line) -> str:
        given = filter(None, [line.customer_order_number, line.buyer_reference])
        references = [f"{language.say('Ref.')} {each}" for each in dict.fromkeys(given)]
        return "\n".join(filter(None, [origins.order_of_line(document, line), *references]))

    def delivery(line: Line) -> str:
        day = language.short_day(line.delivery_date) if line.delivery_date else None
        return "\n".join(filter(None, [origins.despatch_of_line(document, line), day]))

    def has_unnamed_source(line: Line) -> bool:
        named = line.order_number, origins.despatch_of_line(document, line)
        return line.source_document_number not in named

    def unit(line: Line) -> str | None:
        return line.unit and unit_in(language.code, line.unit)

    def type_of(adjustment: Adjustment) -> str:
        return language.say(adjustment.type.title())

    def reason(adjustment: Adjustment) -> str:
        words = imported_name(adjustment.reason, language.code)
        return f"{words} ({language.percent(adjustment.percent)})" if adjustment.percent else words

    wanted = [
        (True, _Column("No.", "figure", lambda line: str(line.number))),
        (any(map(order, lines)), _Column("Order", "label", order, lambda each: each.order_number)),
        (any(map(delivery, lines)), _Column("Delivery", "label", delivery)),
        (
            several_sources and any(map(has_unnamed_source, lines)),
            _Column("Based on", "label", lambda line: line.source_document_number),
        ),
        (described, _Column("Item", "label", item, type_of)),
        (described, _Column("Description", "prose", description, reason)),
        (not described, _Column("Item", "prose", item, reason)),
        (True, _Column("Quantity", "figure", lambda line: language.figure(line.quantity))),
        (any(line.unit for line in lines), _Column("Unit", "label", unit)),
    ]
    return [column for is_wanted, column in wanted if is_wanted]


def _prices(document: Document, language: Language) -> list[_Column]:
    currency, write_rate = document.currency, _own_rate_writer(document, language)
    basis = language.say("Gross" if document.prices_include_tax else "Net")

    def discount(line: Line) -> str | None:
        return language.percent(line.discount_percent) if line.discount_percent else None

    def rate(adjustment: Adjustment) -> str | None:
        rates = {write_rate(share.rate) for share in adjustment.shares}
        return rates.pop() if len(rates) == 1 else None

    def amount(line: Line) -> str:
        return language.money(
            amount_of(line, currency) if document.prices_include_tax else line.net, currency
        )

    def signed(adjustment: Adjustment) -> str:
        return language.money(adjustment.billed_amount * adjustment.sign, currency)

    rates = {shown(each.rate) for each in (*document.lines, *pricing.shares_of(document))}
    is_taxed_alike = rates == {pricing.rate_of_own_taxes(document)}
    has_rates = any(line.tax_percent is not None for line in document.lines)
    wanted = [
        (True, _Column("Unit price", "figure", lambda line: language.money(line.unit_price, currency))),
        (any(line.discount_percent for line in document.lines), _Column("Discount", "figure", discount)),
        (
            has_rates and not is_taxed_alike,
            _Column("Tax", "figure", lambda line: write_rate(line.rate), rate),
        ),
        (True, _Column(f"{basis} {currency}", "figure", amount, signed)),
    ]
    return [column for is_wanted, column in wanted if is_wanted]


def _own_rate_writer(document: Document, language: Language) -> Callable[[Rate], str | None]:
    """An order's line may have no rate yet. Under a document's own taxes, it has one only if they do."""
    write_rate = rate_writer(document, language)
    own = pricing.rows_by_rate(document).get(BY_OWN_TAXES, [])
    has_one_rate = len(own) == 1 and not own[0].is_effective
    by_own_taxes = write_rate(own[0].percent, own[0].category) if has_one_rate else language.say("Taxed")

    @cache
    def write(rate: Rate) -> str | None:
        if rate == BY_OWN_TAXES:
            return by_own_taxes
        return None if rate[0] is None else write_rate(*shown(rate))

    return write
