"""Webhooks."""

from typing import Annotated, Any

import strawberry

from domain.exchange.webhooks import endpoints
from graph import ids
from graph.context import Info
from graph.describe import EXPECTED, RequestKey, argument, field, given
from graph.types.errors import Answer, DeletePayload, answer, answer_with
from graph.types.pages import Connection, pages_of
from graph.types.webhooks import (
    RedeliveryPayload,
    Webhook,
    WebhookChangesInput,
    WebhookInput,
    WebhookPayload,
    WebhookSecretPayload,
)

WebhookId = Annotated[strawberry.ID, argument("The webhook.")]


def _webhook(info: Info, id: WebhookId) -> Any:
    return endpoints.find_webhook(info.context, info.context.caller, ids.row_id(id))


async def _create(
    info: Info, input: Annotated[WebhookInput, argument("The endpoint.")], request_key: RequestKey = None
) -> Answer:
    return await answer(
        info, endpoints.create_webhook, given(input), info.context.webhook_networks, request_key
    )


async def _change(
    info: Info,
    webhook_id: WebhookId,
    input: Annotated[WebhookChangesInput, argument("What changes.")],
    expected: Annotated[WebhookChangesInput | None, argument(EXPECTED)] = None,
) -> Answer:
    row_id, seen = ids.row_id(webhook_id), given(expected) if expected else {}
    return await answer(
        info, endpoints.change_webhook, row_id, given(input), info.context.webhook_networks, seen
    )


async def _rotate(
    info: Info,
    webhook_id: WebhookId,
    overlap_hours: Annotated[
        int, argument(f"How long the old secret signs too, {endpoints.LONGEST_OVERLAP_HOURS} at most.")
    ] = 24,
    request_key: RequestKey = None,
) -> Answer:
    return await answer(info, endpoints.rotate_secret, ids.row_id(webhook_id), overlap_hours, request_key)


async def _delete(info: Info, webhook_id: WebhookId) -> Answer:
    return await answer_with(webhook_id, info, endpoints.delete_webhook, ids.row_id(webhook_id))


async def _redeliver(
    info: Info,
    webhook_id: WebhookId,
    delivery_id: Annotated[strawberry.ID | None, argument("Left out: all that have not arrived.")] = None,
) -> Answer:
    one = None if delivery_id is None else ids.row_id(delivery_id)
    return await answer(info, endpoints.redeliver, ids.row_id(webhook_id), one)


@strawberry.type
class Query:
    webhooks: Connection[Webhook] = field(
        "The tenant's webhooks, oldest first. For admins.", pages_of(endpoints.list_webhooks)
    )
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
