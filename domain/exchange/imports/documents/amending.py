"""A field that a file does not have stays as it is stored."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from db.model.codes import TaxCategory
from db.model.documents import (
    RATE_FIELDS,
    Adjustment,
    Document,
    GivenAdjustment,
    GivenHeader,
    GivenLine,
    Party,
    Taxed,
)
from db.model.fields import copier, declared
from db.model.tidying import tidy
from domain.documents.buyers import OF_BUYER, keeps_its_buyer, name_key
from domain.documents.money import amount_of, total
from domain.documents.rates.sale import has_ship_to
from domain.documents.saving.inputs import BUYER_PREFIX, DocumentInput, LineInput
from domain.exchange.imports.fields import ATTRIBUTES, Subject
from domain.exchange.imports.reading.amounts import REASONS
from domain.exchange.imports.reading.parties import PLACE

_HEADER = {field.name for field in declared(GivenHeader)} - {"source_updated_at"}
# A stored amount would win over the file's price.
_LINE = {field.name for field in declared(GivenLine) if not field.is_required} - {"amount"}

_as_given = copier(Adjustment, GivenAdjustment)


class Omissions:
    """The fields that one file does not have."""

    def __init__(self, given: Collection[str]) -> None:
        absent = [
            field
            for field in Subject.DOCUMENTS.fields
            if field.name not in given and not field.is_for_layouts
        ]
        names = [field.argument for field in absent if not field.of_line]
        self._header = _HEADER.intersection(names)
        self._buyer = [name.removeprefix(BUYER_PREFIX) for name in names if name.startswith(BUYER_PREFIX)]
        self._line = _LINE.intersection(field.argument for field in absent if field.of_line)
        self.given_attributes = {
            name.partition(".")[2] for name in given if name.startswith(f"{ATTRIBUTES}.")
        }
        amounts = {name.lower().removeprefix("line") for name in given}
        self._reasons = {reason for part, reason in REASONS.items() if f"{part}amount" in amounts}
        self._has_rates = not {"taxPercent", "lineTaxCategory", "lineTaxName"}.isdisjoint(given)
        self._has_taxes = not {"taxamount", "tax1amount", "marketplacetaxamount"}.isdisjoint(amounts)
        if self._has_taxes or "statedTax" in given:
            self._has_taxes = True
            self._line.discard("stated_tax")
        if "lineTaxName" in given:
            self._line -= RATE_FIELDS
        if "statedTotal" in given:  # the total has shown it
            self._header.discard("prices_include_tax")

    def lacks(self, field: str) -> bool:
        """Of the header."""
        return field in self._header

    @property
    def given_of_buyer(self) -> list[str]:
        return [field.name for field in declared(Party) if field.name not in self._buyer]

    def is_for_same_buyer(self, new: DocumentInput, old: Document) -> bool:
        account = old.account if "account" in self._header else new.account
        name = old.buyer.name if "name" in self._buyer else new.buyer.name
        return keeps_its_buyer(old, account, replace(new.buyer, name=name))

    def lacks_details_of(self, old: Document) -> bool:
        return any(getattr(old.buyer, name) for name in self._buyer)

    def filled(self, new: DocumentInput, old: Document, *, is_same: bool) -> DocumentInput:
        """Never with one buyer's details or terms for another."""
        kept = self._header if is_same else self._header - OF_BUYER
        new = replace(new, **{name: getattr(old, name) for name in kept})
        if is_same:
            new.buyer = replace(new.buyer, **{name: getattr(old.buyer, name) for name in self._buyer})
        new.attributes = {
            k: v for k, v in old.attributes.items() if k not in self.given_attributes
        } | new.attributes
        if not (self._has_taxes or self._has_rates):
            new.taxes = old.taxes
        new.adjustments = self._adjustments(new, old)
        new.lines = self._lines(new, old)
        return new

    def keeps_stale_tax(self, new: DocumentInput, old: Document) -> bool:
        """A stated amount of tax holds only for the lines that it was worked out on."""
        is_kept = new.taxes is old.taxes and any(tax.amount for tax in old.taxes)
        return is_kept and new.stated_total is None and _worth(new.lines, old) != _worth(old.lines, old)

    def _adjustments(self, new: DocumentInput, old: Document) -> tuple[Adjustment, ...]:
        """In their stored order, which is locked once a part is billed."""
        fresh = list(new.adjustments)

        def successor(stored: Adjustment) -> Adjustment | None:
            places = (n for n, each in enumerate(fresh) if each.reason == stored.reason)
            return None if (place := next(places, None)) is None else fresh.pop(place)

        found = [
            successor(each) if each.reason in self._reasons else _as_given(each) for each in old.adjustments
        ]
        for each in filter(None, found):
            if new.tax_category != old.tax_category and _rate_is_derived(each, old):
                each.tax_percent = each.tax_category = None
        return (*filter(None, found), *fresh)

    def _lines(self, new: DocumentInput, old: Document) -> list[LineInput]:
        """Rows may have moved, so each takes after a stored line of its item, by number if it can."""
        by_item: defaultdict[str, dict[int, GivenLine]] = defaultdict(dict)
        for line in old.lines:
            by_item[line.item][line.number] = line
        same = [by_item[tidy(line.item)].pop(line.number, None) for line in new.lines]
        lines = []
        for given, stored in zip(new.lines, same, strict=True):
            others = by_item[tidy(given.item)]
            if match := stored or (others.pop(next(iter(others))) if others else None):
                is_own = match.tax_percent and old.taxes and any(tax.amount for tax in new.taxes)
                has_no_rate = not (is_own and given.taxable) and (new.taxes or _rate_is_derived(match, old))
                names = self._line - RATE_FIELDS if has_no_rate else self._line
                kept = replace(given, **{name: getattr(match, name) for name in names})
                kept.stocked = kept.stocked and given.stocked
                kept.taxable = kept.taxable or (given.taxable and bool(kept.tax_percent))
                lines.append(kept)
            else:
                lines.append(given)
        return lines


def keep_buyers_place(new: GivenHeader, old: Document) -> None:
    """For a file that has only the recipient's address, which may be known not to be the buyer's."""
    own = {part: getattr(old.buyer, part) for part in PLACE}
    if has_ship_to(old) and any(own[x] != getattr(old, f"ship_to_{x}") for x in ("city", "postal_code")):
        new.buyer = replace(new.buyer, **own)


def stale_address(new: GivenHeader, old: Document) -> str | None:
    """What to tell of an order that leaves its account and would still be mailed as before."""
    address = old.buyer.email
    has_left = old.account and tidy(new.account or "") != old.account
    if not (has_left and address and name_key(new.buyer.email) == name_key(address)):
        return None
    return f"It is no longer on the account {old.account}, but its e-mail address is still {address}."


def _rate_is_derived(part: Taxed, document: Document) -> bool:
    is_untaxed = document.tax_category not in (None, TaxCategory.STANDARD)
    return bool(document.taxes) or (is_untaxed and part.tax_category is document.tax_category)


def _worth(lines: Sequence[GivenLine], document: Document) -> Decimal:
    return total([amount_of(line, document.currency) for line in lines])
