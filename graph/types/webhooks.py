"""Webhook endpoints and their deliveries."""

import datetime as dt
from functools import partial
from typing import Annotated

import strawberry

from db.model.codes import EventType
from db.outbox import deliveries
from db.outbox.attempts import DeliveryStatus
from db.outbox.webhooks import WebhookRow
from graph import ids
from graph.context import Info
from graph.describe import argument, field, optional
from graph.types.errors import Payload, part_of_result
from graph.types.pages import After, Connection, First, Pages, paged_within


@strawberry.type(description="One try at a delivery. Without a status or an error, its end is not known.")
class WebhookAttempt:
    started_at: dt.datetime = field("When it began.")
    response_status: int | None = field("The HTTP status, if it got an answer.")
    error: str | None = field("Why it failed.")


def _attempts(root: deliveries.DeliveryRow, info: Info, first: First = 50, after: After = None) -> Pages:
    return paged_within(info, "attempts", deliveries.attempts_newest_first, root.id, first, after)


@strawberry.type(description="The sending of one event, or of part of a large one, to one endpoint.")
class WebhookDelivery:
    id: strawberry.ID = field("Its id.")
    message_id: str = field("The webhook-id header, which is the same in every attempt.")
    type: EventType = field("What it tells of.")
    status: DeliveryStatus = field("Where it stands.")
    attempt_count: int = field("Attempts since it was made or last redelivered.")
    created_at: dt.datetime = field("When it was made.")
    last_attempt_at: dt.datetime | None = field("When the last attempt began.")
    next_attempt_at: dt.datetime | None = field("When the next attempt is due.")
    response_status: int | None = field("The HTTP status of the last attempt, if it got an answer.")
    error: str | None = field("Why the last attempt failed.")
    attempts: Connection[WebhookAttempt] = field(
        "Every attempt, newest first. Redelivering keeps them.", _attempts
    )


def _deliveries(
    root: WebhookRow,
    info: Info,
    status: Annotated[DeliveryStatus | None, argument("Only those that stand so.")] = None,
    first: First = 50,
    after: After = None,
    id: Annotated[strawberry.ID | None, argument("Only this one.")] = None,
) -> Pages:
    listing = partial(deliveries.newest_first, status, None if id is None else ids.row_id(id))
    return paged_within(info, ("deliveries", status, id), listing, root.id, first, after)


@strawberry.type(description="An endpoint that is told of events, without its secret.")
class Webhook:
    id: strawberry.ID = field("Its id.")
    url: str = field("Where events are posted.")
    label: str | None = field("A name for it.")
    event_types: list[EventType] = field("The events that it gets.")
    company: str | None = field("It gets only this company's events. Null: all.")
    branch: str | None = field("It gets only the events of this branch of its company. Null: all.")
    conversion: str | None = field("It gets only this conversion's batches, and what they made. Null: all.")
    active: bool = field("While false, its events wait. An answer of 410 Gone makes it false.")
    throttled_until: dt.datetime | None = field("Until when its events wait, since it asked for a pause.")
    previous_secret_expires_at: dt.datetime | None = field("Until when the secret before this one signs too.")
    created_at: dt.datetime = field("When it was made. It gets no earlier event.")
    deliveries: Connection[WebhookDelivery] = field("Its delivery log, newest first.", _deliveries)


@strawberry.input(description="A new webhook.")
class WebhookInput:
    url: str = field("A public http or https URL.")
    event_types: list[EventType] = field("The events that it gets.")
    company: str | None = optional("Only this company's events.")
    branch: str | None = optional("Only the events of this branch of that company.")
    conversion: str | None = optional("Only the batches of the conversion with this key, and what they made.")
    label: str | None = optional("A name for it.")


@strawberry.input(description="Changes to a webhook. What is left out stays as it is.")
class WebhookChangesInput:
    url: str | None = optional("A public http or https URL. Waiting deliveries go there too.")
    event_types: list[EventType] | None = optional("The events that it gets.")
    company: str | None = optional("Only this company's events from now on. Null: all.")
    branch: str | None = optional("Only the events of this branch of that company. Null: all.")
    conversion: str | None = optional("Only this conversion's batches, and what they made. Null: all.")
    label: str | None = optional("A name for it.")
    active: bool | None = optional("While false, its events wait.")


@strawberry.type(description="The answer to changeWebhook.")
class WebhookPayload(Payload):
    webhook: Webhook | None = part_of_result("The webhook as it is now.", "webhook")


@strawberry.type(description="The answer to createWebhook and rotateWebhookSecret.")
class WebhookSecretPayload(WebhookPayload):
    secret: str | None = part_of_result("What signs its deliveries. It is shown only this once.", "secret")


@strawberry.type(description="The answer to redeliverWebhook.")
class RedeliveryPayload(Payload):
    result: int | None = field("How many deliveries start again.", name="deliveryCount")
