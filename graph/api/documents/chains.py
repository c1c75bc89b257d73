"""A document's chain."""

from decimal import Decimal
from typing import Any

import strawberry

from domain.documents.chain import MOST_LINES, MOST_STEPS, chain_of
from graph import ids
from graph.api.documents.documents import DocumentId
from graph.context import Info
from graph.describe import field
from graph.types.documents.documents import Document


@strawberry.type(description="A document, and its part in a chain.")
class ChainStep:
    document: Document = field("It may be void.")
    quantity: Decimal | None = field("The sum of its lines in this chain. Null for a credit of money alone.")
    dropped: Decimal = field("What is dropped of that.")


@strawberry.type(description="The saved documents that one goes back to, and all that was made from them.")
class DocumentChain:
    steps: list[ChainStep] = field(f"Those in your scope, oldest first. {MOST_STEPS} at most.")
    is_complete: bool = field(
        f"False if it has more steps. A chain of over {MOST_LINES:,} lines is given with none."
    )


def _chain(info: Info, document_id: DocumentId) -> Any:
    return chain_of(info.context, info.context.reach, ids.row_id(document_id))


@strawberry.type
class Query:
    document_chain: DocumentChain | None = field("One document's chain, from order to credit note.", _chain)
