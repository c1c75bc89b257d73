"""E-mailing documents."""

from functools import partial
from typing import Annotated

import strawberry

from domain.batches.control.sending import send_batch_documents
from domain.documents.saving.save import Saved
from domain.exchange.mail.asking import send_documents
from graph import ids
from graph.api.batches.batches import BatchId, BatchPayload, control
from graph.api.documents.documents import DocumentIds, DocumentsPayload
from graph.context import Info
from graph.describe import RequestKey, argument, field
from graph.types.errors import Answer, answer_with

Resend = Annotated[bool, argument("Also send those that were sent before, each as a new mail.")]
Recipients = Annotated[
    list[str] | None,
    argument("Addresses in place of the buyer's. A document that was sent to others goes to these too."),
]


async def _send(
    info: Info,
    document_ids: DocumentIds,
    resend: Resend = False,
    recipients: Recipients = None,
    request_key: RequestKey = None,
) -> Answer:
    wanted = ids.row_ids(document_ids)
    return await answer_with(
        Saved(wanted),
        info,
        send_documents,
        wanted,
        recipients=recipients,
        resend=resend,
        request_key=request_key,
        can_send=info.context.can_send,
    )


async def _send_batch(
    info: Info, batch_id: BatchId, resend: Resend = False, request_key: RequestKey = None
) -> Answer:
    sending = partial(
        send_batch_documents, resend=resend, request_key=request_key, can_send=info.context.can_send
    )
    return await control(sending, info, batch_id)


@strawberry.type
class Mutation:
    send_documents: DocumentsPayload = field(
        "E-mails made documents in the background, each once. Asking again retries failed ones.",
        _send,
    )
    send_batch_documents: BatchPayload = field(
        "The same for all that a finished batch made and that is not void. Follow mailCounts.", _send_batch
    )
