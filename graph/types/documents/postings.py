"""What other systems have of our documents."""

import datetime as dt
from typing import Any

import strawberry

from db.model.documents import Document
from db.postings import postings
from graph.context import Info
from graph.describe import field, optional


@strawberry.type(description="How a document stands in another system, such as your accounting package.")
class Posting:
    system: str = field("That system's name.")
    external_id: str | None = field("The document's id there. Null until it is posted.")
    error: str | None = field("Why the last attempt failed.")
    in_progress: bool = field("Whether an attempt has begun and not yet reported its end.")
    recorded_at: dt.datetime = field("When this last changed.")


def postings_of_document(root: Document, info: Info) -> Any:
    return info.context.children("document_id", root.id, postings.of_documents, "postings")


@strawberry.input(description="News of one document. Give one of externalId, error and inProgress.")
class PostingInput:
    document_id: strawberry.ID = field("A document that a batch made.")
    system: str = field("A name of your choosing. It comes to exist when first named.")
    external_id: str | None = optional("Its id there, once it is posted. It never changes afterwards.")
    error: str | None = optional("Why it is not posted. This never replaces a success.")
    in_progress: bool | None = optional("You are about to post it, so nobody may void it until you report.")


@strawberry.type(description="The invoices and credit notes that one system still lacks, without void ones.")
class PostingBacklog:
    system: str = field("That system's name.")
    unposted: int = field("How many are not posted, the failed ones included.")
    failed: int = field("How many of those have an error.")
