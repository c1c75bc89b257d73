"""What a delivery note says beyond any other page without prices."""

from dataclasses import replace

from db.model.documents import Document
from domain.documents.corrections.further_charges import is_from_carrier
from domain.rendering.printing.wording.language import Language

# Other attributes may be for internal use, and this page goes to the customer.
_ATTRIBUTES = {"Route": "route", "Tracking number": "trackingNumber"}


def transport(note: Document) -> dict[str, str | None]:
    values = {"Shipment": note.reference} | {
        label: note.attributes.get(name) for label, name in _ATTRIBUTES.items()
    }
    return {label: str(value) for label, value in values.items() if type(value) in (str, int)}


def goods_of(note: Document) -> Document:
    """A line that stands for a discount or for further charges is nothing to sign for."""
    goods = [line for line in note.lines if not (line.is_negative or is_from_carrier(line))]
    return replace(note, lines=goods or note.lines)


def signing(language: Language) -> dict[str, object]:
    return {
        "heading": language.say("Goods received"),
        "blanks": [language.say(label) for label in ("Name", "Date", "Signature")],
        "remarks": language.say("Shortages or damage"),
    }
