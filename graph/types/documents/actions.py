"""What may be done with a document."""

from dataclasses import replace
from typing import Any

import strawberry

from db.model.documents import Document
from domain.batches.document_actions import ActionName, actions_of
from graph.context import Info
from graph.describe import enumeration, field
from graph.types.errors import UserError

enumeration(
    ActionName,
    "Something to do with a document.",
    name="DocumentActionName",
    EDIT="enterDocument. What is converted may still bar a particular change.",
    SEND="sendDocuments.",
    CREDIT="submitConversion, of all that is left of an invoice and for a date that is not before its own.",
    VOID="voidDocuments.",
    HOLD="holdDocuments.",
    RELEASE="holdDocuments, with onHold false.",
    CANCEL="cancelDocuments.",
    REOPEN="reopenDocuments.",
    DELETE="deleteDocument.",
    REBILL="rebillCreditNotes.",
    DISMISS_DIFFERENCE="dismissBilledDifferences.",
    DROP="dropLines, of all that is available. undoStock or backToSource may still be refused.",
    RESTORE="restoreLines, of all its lines.",
)


@strawberry.type(description="Whether you may do one thing with a document now.")
class DocumentAction:
    name: ActionName = field("Which.")
    applies: bool = field("Whether it is worth offering for a document of this kind, origin and status.")
    allowed: bool = field(
        "Whether its mutation would accept this document alone, even if that would change nothing.",
        lambda root: root.refusal is None,
    )
    refusal: UserError | None = field(
        "Why it is not allowed.", lambda root: root.refusal and replace(root.refusal, path=())
    )
    conversion: str | None = field(
        "For CREDIT, the key of the conversion to submit. For DROP and RESTORE, the one to name."
    )


def actions_of_document(root: Document, info: Info) -> Any:
    context = info.context
    return context.load(
        "actions", root, lambda rows: actions_of(context, context.caller, rows, can_send=context.can_send)
    )
