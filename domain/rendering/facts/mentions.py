"""Sentences that an invoice must carry, and the names on it, in its language."""

from db.model.documents import ANY_TAX, NOBODY, Document, Line
from domain.basics import territories, vat
from domain.documents.tax_categories import COLLECTED
from domain.documents.translations import WITHOUT_VAT, country_name, imported_name, translated

NORWEGIAN_REGISTER = "Foretaksregisteret"  # a Norwegian company names it on each invoice


def _home(document: Document) -> str | None:
    seller = document.seller or NOBODY
    return seller.country or vat.state_of(seller.tax_id)


def _has_vat(country: str | None) -> bool:
    return territories.has_vat(territories.territory_of(country))


def bears_vat(document: Document) -> bool:
    """Whether all its tax is known to be VAT, by its name or else by its country."""
    countries = [document.tax_country or _home(document)]
    if document.taxes and not document.tax_country:  # they may be the destination's
        countries += filter(None, [document.ship_to_country or document.buyer.country])
    names = [tax.name or ANY_TAX for tax in document.taxes] or [ANY_TAX]
    return all(all(map(_has_vat, countries)) if name == ANY_TAX else vat.is_named_in(name) for name in names)


def exemption(document: Document, reason: str) -> str:
    home = _home(document)
    return translated(
        WITHOUT_VAT.get(reason, reason) if home and not _has_vat(home) else reason, document.language
    )


def about_tax(document: Document) -> list[str]:
    """Whose tax it bears, where that is not simply the seller's at home."""
    language = document.language
    borne = [tax for tax in document.tax_by_rate if tax.tax_amount]
    sentences = []
    if borne and document.tax_country and document.tax_country != _home(document):
        country = country_name(document.tax_country, language)
        sentences.append(translated("Country of taxation: {country}", language).format(country=country))
    for collector in dict.fromkeys(tax.collected_by for tax in borne if tax.collected_by):
        names = [tax.name for tax in borne if tax.collected_by == collector]
        if len(names) == len(borne):
            sentence = COLLECTED
        else:
            sentence = "{collector} collected this tax and pays it to the tax authority: {taxes}"
        taxes = ", ".join(tax_name(name, document) for name in names)
        sentences.append(translated(sentence, language).format(collector=collector, taxes=taxes))
    return sentences


def tax_name(name: str | None, document: Document) -> str:
    return imported_name(" ".join((name or ANY_TAX).split()), document.language, is_vat=bears_vat(document))


def item_names(line: Line, language: str | None) -> tuple[str, str | None]:
    """Its item and description. An import gives a line without an item its description as one."""
    description = line.description and imported_name(line.description, language)
    return description if description and line.item == line.description else line.item, description
