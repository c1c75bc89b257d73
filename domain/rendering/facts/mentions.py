"""Sentences that an invoice must carry, and the names on it, in its language."""

from db.model.documents import ANY_TAX, NOBODY, Document, Line
from domain.basics import vat
from domain.documents.translations import country_name, imported_name, translated

NORWEGIAN_REGISTER = "Foretaksregisteret"  # a Norwegian company names it on each invoice


def about_tax(document: Document) -> list[str]:
    """Whose tax it bears, where that is not simply the seller's at home."""
    language, seller = document.language, document.seller or NOBODY
    borne = [tax for tax in document.tax_by_rate if tax.tax_amount]
    sentences = []
    home = seller.country or vat.state_of(seller.tax_id)
    if borne and document.tax_country and document.tax_country != home:
        country = country_name(document.tax_country, language)
        sentences.append(translated("Country of taxation: {country}", language).format(country=country))
    for collector in dict.fromkeys(tax.collected_by for tax in borne if tax.collected_by):
        names = [tax.name for tax in borne if tax.collected_by == collector]
        if len(names) == len(borne):
            sentence = "{collector} collected the tax and pays it to the tax authority."
        else:
            sentence = "{collector} collected this tax and pays it to the tax authority: {taxes}"
        taxes = ", ".join(tax_name(name, language) for name in names)
        sentences.append(translated(sentence, language).format(collector=collector, taxes=taxes))
    return sentences


def tax_name(name: str | None, language: str | None) -> str:
    return imported_name(" ".join((name or ANY_TAX).split()), language)


def item_names(line: Line, language: str | None) -> tuple[str, str | None]:
    """Its item and description. An import gives a line without an item its description as one."""
    description = line.description and imported_name(line.description, language)
    return description if description and line.item == line.description else line.item, description
