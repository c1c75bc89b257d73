"""What a mail says, in its document's language."""

from db.model.documents import Document, Seller
from db.model.kinds import CREDIT_NOTE, DELIVERY_NOTE, INVOICE, traits
from domain.rendering.printing.wording.language import language_of
from domain.rendering.printing.wording.summary import name_of_due_amount

_OPENINGS = {
    INVOICE: "Please find attached our invoice {number} of {date}.",
    CREDIT_NOTE: "Please find attached our credit note {number} of {date}.",
    DELIVERY_NOTE: "Please find attached our delivery note {number} of {date}.",
}


def subject(document: Document) -> str:
    title = f"{language_of(document.language).say(traits(document.kind).title)} {document.number}"
    return " – ".join(filter(None, (title, (document.seller or Seller()).name)))


def body(document: Document) -> str:
    language, seller = language_of(document.language), document.seller or Seller()
    opening, is_invoice = _OPENINGS[document.kind], document.kind == INVOICE
    amount = f"{language.money(document.due_amount, document.currency)} {document.currency}"
    due_date = document.due_date if is_invoice and document.due_amount else None
    facts = {
        "Buyer’s reference": document.buyer_reference,
        name_of_due_amount(document): amount if traits(document.kind).is_booked else None,
        "Due date": language.day(due_date) if due_date else None,
    }
    paragraphs = [
        language.say("Dear Sir or Madam,"),
        language.say(opening).format(number=document.number, date=language.day(document.date)),
        "\n".join(language.labelled(label, value) for label, value in facts.items() if value),
        "\n".join(
            filter(None, (language.say("Kind regards"), seller.contact_name, seller.name, seller.phone))
        ),
    ]
    return "\n\n".join(paragraphs) + "\n"
