"""What a form for confirming or dropping may offer."""

from typing import Any

import strawberry

from domain.batches.confirming_offer import offer_for
from domain.documents.dropping.fates import RestFate
from graph import ids
from graph.api.documents.documents import DocumentId
from graph.context import Info
from graph.describe import enumeration, field
from graph.types.batches.conversions import Conversion

enumeration(
    RestFate,
    "What becomes of the quantity that a confirmation leaves.",
    KEEP="It stays pending.",
    LOST="It is dropped.",
    REFUSED="It is dropped, and its stock movement is undone.",
    REDELIVER="As REFUSED, and it is pending on the source again.",
)


@strawberry.type(description="A way to drop, with the values of its DropInput.")
class DropChoice:
    fate: RestFate = field("Its name.")
    undo_stock: bool = field("As in DropInput.", lambda root: root.how.undo_stock)
    back_to_source: bool = field("As in DropInput.", lambda root: root.how.back_to_source)
    reason: str = field("For when the user gives none.", lambda root: root.how.reason)


@strawberry.type(description="How you can confirm a document, and drop what is left of it.")
class ConfirmingOffer:
    conversions: list[Conversion] = field(
        "Those of yours whose criteria it meets and that have something of it available, except crediting."
    )
    drops: list[DropChoice] = field("Those that its kind and origin allow. Stock is checked when you drop.")


def _offer(info: Info, document_id: DocumentId) -> Any:
    return offer_for(info.context, info.context.caller, ids.row_id(document_id))


@strawberry.type
class Query:
    confirming_offer: ConfirmingOffer | None = field("For one document.", _offer)
