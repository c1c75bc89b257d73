"""Webhooks."""

from typing import Annotated, Any

import strawberry

from domain.exchange.webhooks import endpoints
from graph import ids
from graph.context import Info
from graph.describe import EXPECTED, RequestKey, argument, field, given
from graph.types.errors import Answer, DeletePayload, answer
from graph.types.pages import After, Connection, First, Pages, paged
from graph.types.webhooks import (
    RedeliveryPayload,
    Webhook,
    WebhookChangesInput,
    WebhookInput,
    WebhookPayload,
    WebhookSecretPayload,
)

WebhookId = Annotated[strawberry.ID, argument("The webhook.")]


def _webhooks(info: Info, first: First = 50, after: After = None) -> Pages:
    return paged(info, endpoints.list_webhooks(info.context.caller), first, after)


def _webhook(info: Info, id: WebhookId) -> Any:
    return endpoints.find_webhook(info.context, info.context.caller, ids.row_id(id))


async def _create(
    info: Info, input: Annotated[WebhookInput, argument("The endpoint.")], request_key: RequestKey = None
) -> Answer:
    context = info.context
    return await answer(
        endpoints.create_webhook(
            context.db, context.caller, given(input), context.webhook_networks, request_key
        )
    )


async def _change(
    info: Info,
    webhook_id: WebhookId,
    input: Annotated[WebhookChangesInput, argument("What changes.")],
    expected: Annotated[WebhookChangesInput | None, argument(EXPECTED)] = None,
) -> Answer:
    context, row_id, seen = info.context, ids.row_id(webhook_id), given(expected) if expected else {}
    return await answer(
        endpoints.change_webhook(
            context.db, context.caller, row_id, given(input), context.webhook_networks, seen
        )
    )


async def _rotate(
    info: Info,
    webhook_id: WebhookId,
    overlap_hours: Annotated[
        int, argument(f"How long the old secret signs too, {endpoints.LONGEST_OVERLAP_HOURS} at most.")
    ] = 24,
    request_key: RequestKey = None,
) -> Answer:
    return await answer(
        endpoints.rotate_secret(
            info.context.db, info.context.caller, ids.row_id(webhook_id), overlap_hours, request_key
        )
    )


async def _delete(info: Info, webhook_id: WebhookId) -> Answer:
    deleting = endpoints.delete_webhook(info.context.db, info.context.caller, ids.row_id(webhook_id))
    return await answer(deleting, result=webhook_id)


async def _redeliver(
    info: Info,
    webhook_id: WebhookId,
    delivery_id: Annotated[strawberry.ID | None, argument("Left out: all that have not arrived.")] = None,
) -> Answer:
    one = None if delivery_id is None else ids.row_id(delivery_id)
    return await answer(
        endpoints.redeliver(info.context.db, info.context.caller, ids.row_id(webhook_id), one)
    )


@strawberry.type
class Query:
    webhooks: Connection[Webhook] = field("The tenant's webhooks, oldest first. For admins.", _webhooks)
    webhook: Webhook | None = field("One webhook. For admins.", _webhook)


@strawberry.type
class Mutation:
    create_webhook: WebhookSecretPayload = field(
        "Has events posted to a URL from now on. For admins.", _create
    )
    change_webhook: WebhookPayload = field("Changes, pauses or resumes a webhook. For admins.", _change)
    rotate_webhook_secret: WebhookSecretPayload = field("Gives a webhook a new secret. For admins.", _rotate)
    delete_webhook: DeletePayload = field("Removes a webhook and its deliveries. For admins.", _delete)
    redeliver_webhook: RedeliveryPayload = field(
        "Sends deliveries again now, with a fresh set of attempts. For admins.", _redeliver
    )
