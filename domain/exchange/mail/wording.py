"""What a mail says, in its document's language."""

from db.model.documents import Document, Seller
from db.model.kinds import INVOICE, traits
from domain.rendering.printing.wording.language import language_of
from domain.rendering.printing.wording.summary import name_of_due_amount


def subject(document: Document) -> str:
    title = f"{language_of(document.language).say(traits(document.kind).title)} {document.number}"
    return " – ".join(filter(None, (title, (document.seller or Seller()).name)))


def body(document: Document) -> str:
    language, seller = language_of(document.language), document.seller or Seller()
    is_invoice = document.kind == INVOICE
    opening = (
        "Please find attached our invoice {number} of {date}."
        if is_invoice
        else "Please find attached our credit note {number} of {date}."
    )
    amount = f"{language.money(document.due_amount, document.currency)} {document.currency}"
    due_date = document.due_date if is_invoice and document.due_amount else None
    facts = {
        "Buyer’s reference": document.buyer_reference,
        name_of_due_amount(document): amount,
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
