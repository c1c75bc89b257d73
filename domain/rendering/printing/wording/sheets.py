"""What a report says about a document, as plain text for the template to arrange."""

from typing import Any

from db.model import reports
from db.model.codes import NOT_ISSUED
from db.model.documents import Document, Seller
from db.model.kinds import CREDIT_NOTE, DELIVERY_NOTE, INVOICE, traits
from domain.rendering.facts import france, origins
from domain.rendering.printing.wording import delivery_note
from domain.rendering.printing.wording.language import Language, language_of
from domain.rendering.printing.wording.line_table import line_table
from domain.rendering.printing.wording.parties import parties
from domain.rendering.printing.wording.payment import payment
from domain.rendering.printing.wording.summary import summary

Sheet = dict[str, Any]  # JSON, as template/report.typ reads it.

_FOOTER_LINES = 6


def compose(report: str, document: Document) -> Sheet:
    language, company = language_of(document.language), document.seller or Seller()
    priced, is_marked = report == reports.INVOICE, document.status in NOT_ISSUED
    how_to_pay = payment(document, company, language) if priced and not is_marked else None
    goes_with_goods = document.kind == DELIVERY_NOTE and not priced
    facts = _dates(document, language, priced=priced) | _references(document, language)
    if goes_with_goods:
        document, facts = delivery_note.goods_of(document), facts | delivery_note.transport(document)
    return {
        "language": language.code,
        "title": language.say(traits(document.kind).title),
        "number": document.number,
        "mark": language.say(document.status) if is_marked else None,
        "parties": parties(document, company, language, with_bank=priced and how_to_pay is None),
        "facts": _given(facts, language),
        "notes": _given({"Reason": document.credit_reason, "Note": document.note}, language),
        **line_table(document, language, priced=priced),
        "summary": summary(document, language) if priced else None,
        "payment": how_to_pay,
        "signing": delivery_note.signing(language) if goes_with_goods and not is_marked else None,
        "footer": _footer(company.footer or ""),
        "page_label": language.say("Page {page} of {count}"),
    }


def _given(values: dict[str, str | None], language: Language) -> list[list[str]]:
    return [[language.say(label), value] for label, value in values.items() if value]


def _dates(document: Document, language: Language, *, priced: bool) -> dict[str, str | None]:
    dates: dict[str, str | None] = {"Date": language.day(document.date)}
    if delivered := origins.delivered(document):
        first, last = map(language.day, delivered)
        if first == last:
            dates["Delivery date"] = last
        else:
            dates["Delivery period"] = language.say("{first}\nto {last}").format(first=first, last=last)
    is_paid = document.prepaid or (document.paid and not document.due_amount)
    is_payable = priced and not is_paid and not traits(document.kind).is_credit
    if is_payable and document.due_date:
        dates |= {"Due date": language.day(document.due_date), "Payment terms": _terms(document, language)}
    return dates


def _terms(document: Document, language: Language) -> str:
    count = document.payment_days
    if not count:
        return language.say("End of month" if document.due_at_month_end else "Due at once")
    days = language.say("1 day" if count == 1 else "{days} days").format(days=count)
    return language.say("{days}, end of month").format(days=days) if document.due_at_month_end else days


def _references(document: Document, language: Language) -> dict[str, str | None]:
    sources = {(line.source_document_kind, line.source_document_number) for line in document.lines}
    kind, number = sources.pop() if len(sources) == 1 else (None, None)
    chain = {"Order": origins.order(document), "Delivery Note": origins.despatch(document)}
    source = {} if number in chain.values() else {"Based on": number}
    if document.original_id or (document.kind == CREDIT_NOTE and kind == INVOICE):
        date = origins.credited_date(document)
        source = {
            "Credited invoice": origins.credited_invoice(document) or number,
            "Invoice date": language.day(date) if date else None,
            "Sales Return": document.source_number if document.is_from_named_return else None,
        }
    own = {
        "Buyer’s order": document.customer_order_number,
        "Buyer’s reference": document.buyer_reference,
        "Account": document.account,
        "Branch": document.branch,
    }
    if france.applies(document):
        own["Supply of"] = language.say(france.SUPPLIES[france.supply(document)])
    return source | chain | own


def _footer(text: str) -> str:
    """It stands on every page, so it must leave room for the page."""
    lines = [line for line in text.splitlines() if line.strip()]
    return ("\n" if len(lines) <= _FOOTER_LINES else " · ").join(lines)
