"""A stored document as the input that saves it, without what saving has worked out."""

from dataclasses import replace

from db.model.codes import TaxCategory
from db.model.documents import (
    BY_OWN_TAXES,
    Adjustment,
    Document,
    GivenAdjustment,
    GivenHeader,
    GivenLine,
    Line,
)
from db.model.fields import copier
from db.model.sources import Source
from domain.basics.currencies import MINOR_UNITS
from domain.basics.errors import Refusal
from domain.documents.corrections.further_charges import is_carrier
from domain.documents.saving.inputs import DocumentInput, LineInput
from domain.documents.saving.validation import check_document
from domain.foundation.setup.kinds import Kinds

_copy_header = copier(DocumentInput, GivenHeader)
_copy_line = copier(LineInput, GivenLine)
_copy_adjustment = copier(Adjustment, GivenAdjustment)


def as_given(document: Document) -> DocumentInput:
    """It leaves out what a save keeps by itself: the status, the source's time, counts and free lines."""
    given = _copy_header(document)
    given.source_updated_at = None
    lines = sorted(document.lines, key=lambda line: line.number)
    given.lines = [_line(line, document) for line in lines if not is_carrier(line)]
    given.adjustments = tuple(_adjustment(each, document) for each in document.adjustments)
    given.taxes = tuple(replace(tax, spares_charges=False) for tax in document.taxes)
    return given


def _line(stored: Line, document: Document) -> LineInput:
    """A rate that came from the header goes, so that the line follows a change to the header."""
    line = _copy_line(stored)
    is_inherited = line.tax_category is not None and line.tax_category is document.tax_category
    if line.rate == BY_OWN_TAXES or (is_inherited and not line.tax_percent):
        line.tax_percent = line.tax_category = None
    elif is_inherited:
        line.tax_category = None
    return line


def _adjustment(stored: Adjustment, document: Document) -> Adjustment:
    """One that has a rate of its own keeps something of it, or it would follow the lines."""
    adjustment = _copy_adjustment(stored)
    if adjustment.rate == BY_OWN_TAXES:
        adjustment.tax_percent, adjustment.tax_category = None, TaxCategory.STANDARD
    elif adjustment.tax_percent is not None and adjustment.tax_category is document.tax_category:
        adjustment.tax_category = None
    return adjustment


def by_rates(stored: Document, settled: Source, kinds: Kinds) -> DocumentInput | None:
    """With the rates that its stated tax and total prove in their place, if those come to the same.

    `settled` is the same document as converting reads it.
    """
    if settled.unknown or any(tax.amount and not tax.percent for tax in settled.taxes):
        return None
    rates = {line.number: line for line in settled.lines}
    proven = replace(
        stored,
        stated_total=None,
        taxes=tuple(replace(tax, amount=None) if tax.percent else tax for tax in settled.taxes),
        prices_include_tax=settled.prices_include_tax,
        tax_country=settled.tax_country,
        tax_category=settled.tax_category,
        tax_exemption_reason=settled.tax_exemption_reason,
        adjustments=tuple(
            replace(own, tax_percent=read.tax_percent, tax_category=read.tax_category)
            for own, read in zip(stored.adjustments, settled.adjustments, strict=False)
        ),
        lines=[
            replace(
                line,
                stated_tax=None,
                tax_percent=rates[line.number].tax_percent,
                tax_category=rates[line.number].tax_category,
            )
            for line in stored.lines
        ],
    )
    given = as_given(proven)
    try:
        payable = check_document(replace(given, paid_amount=None), kinds).document.payable
    except Refusal:
        return None
    is_the_same = abs(payable - stored.payable) <= MINOR_UNITS[stored.currency] * stored.line_count
    return given if is_the_same else None
