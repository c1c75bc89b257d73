"""An admin's management of webhook endpoints."""

import base64
import datetime as dt
import hashlib
import re
import secrets
from dataclasses import dataclass, replace

import httpx

from db.core.database import Database, Transaction, transactional
from db.core.paging import Listing
from db.core.session import Session
from db.model.activity import Action, Topic
from db.model.codes import EventType, Reason, Role
from db.outbox import deliveries, events, webhooks
from db.outbox.webhooks import WebhookRow
from db.setup import companies, conversions
from domain.basics import checks, limits
from domain.basics.digests import digest
from domain.basics.errors import invalid, not_found, refusal
from domain.basics.patch import Changes, patched
from domain.basics.wording import counted
from domain.exchange.webhooks.addresses import AddressRefused, Networks, is_refused_literal
from domain.foundation.access.caller import Caller
from domain.foundation.access.request_keys import did_arrive, earlier_outcome
from domain.foundation.activity import topics, wording
from domain.foundation.activity.recording import Author, record, record_no_change, record_saved
from domain.foundation.setup.versions import check_expected

MOST_WEBHOOKS = 20
LONGEST_OVERLAP_HOURS = 168

_HOST = re.compile(rb"[A-Za-z0-9_.:-]{1,253}")


@dataclass(frozen=True, slots=True)
class Saved:
    webhook: WebhookRow
    secret: str | None = None


def list_webhooks(caller: Caller) -> Listing[WebhookRow]:
    caller.require(Role.ADMIN)
    return webhooks.of_tenant(caller.tenant_id)


async def find_webhook(session: Session, caller: Caller, webhook_id: int) -> WebhookRow | None:
    caller.require(Role.ADMIN)
    return await session.first(webhooks.by_id(caller.tenant_id, webhook_id))


async def create_webhook(
    db: Database, caller: Caller, given: Changes, allowed: Networks, request_key: str | None
) -> Saved:
    caller.require(Role.ADMIN)
    webhook = _checked(patched(WebhookRow(), given))
    _check_url(webhook.url, allowed)
    await _check_limits(db, caller, webhook)
    await events.put_in_order(db, caller.tenant_id)  # so that what has happened already is not sent
    secret = _new_secret()
    async with db.transaction() as tx:
        outcome = {
            "secret": _hash(secret),
            "input": digest(webhook).hex(),
            "host": httpx.URL(webhook.url).host,
        }
        if earlier := await earlier_outcome(tx, caller, request_key, "create webhook", outcome):
            if earlier["input"] == outcome["input"] and (
                first := await _replayed(tx, caller, earlier["secret"])
            ):
                return first
            raise did_arrive(
                f"made a webhook at {earlier['host']}. No second one was made. Find it in the list of "
                "webhooks to change it, and give it a new secret if you never saw its own."
            )
        head = await tx.one(events.lock_head(caller.tenant_id))
        limits.at_most(MOST_WEBHOOKS, await list_webhooks(caller).count(tx) + 1, "webhooks in a tenant")
        webhook = await tx.one(webhooks.create(caller.tenant_id, webhook, secret, head))
        record(tx, caller, Action.WEBHOOK_SAVED, topics.ADMINS, f"Created {_named(webhook.id, webhook.url)}.")
        return Saved(webhook, secret)


async def change_webhook(
    db: Database, caller: Caller, webhook_id: int, changes: Changes, allowed: Networks, expected: Changes
) -> Saved:
    caller.require(Role.ADMIN)
    if changes.get("url") is not None:
        _check_url(changes["url"], allowed)
    return await _change(db, caller, webhook_id, changes, expected)


@transactional
async def _change(
    tx: Transaction, caller: Caller, webhook_id: int, changes: Changes, expected: Changes
) -> Saved:
    before = await _locked(tx, caller, webhook_id)
    check_expected(before, changes, expected, "This webhook", "expected")
    webhook = _checked(patched(before, changes))
    await _check_limits(tx, caller, webhook)
    edits = wording.changes(before, webhook)
    record_saved(tx, caller, Action.WEBHOOK_SAVED, _topic(webhook_id), _named(webhook.id, webhook.url), edits)
    return Saved(await tx.one(webhooks.save(webhook)))


@transactional
async def rotate_secret(
    tx: Transaction, caller: Caller, webhook_id: int, overlap_hours: int, request_key: str | None
) -> Saved:
    caller.require(Role.ADMIN)
    checks.between(overlap_hours, 0, LONGEST_OVERLAP_HOURS, "overlapHours")
    webhook = await _locked(tx, caller, webhook_id)
    secret, overlap = _new_secret(), dt.timedelta(hours=overlap_hours)
    outcome = {"secret": _hash(secret), "hours": overlap_hours}
    if earlier := await earlier_outcome(tx, caller, request_key, f"rotate secret {webhook_id}", outcome):
        if (first := await _replayed(tx, caller, earlier["secret"])) is None:
            raise did_arrive("made a secret that has been replaced since. No other was made.")
        if earlier["hours"] != overlap_hours:
            message = (
                f"Your earlier request did arrive, with an overlap of {counted(earlier['hours'], 'hour')}. "
                "Ask with that again to see its secret."
            )
            raise invalid(message, "overlapHours")
        return first
    summary = f"Gave {_named(webhook.id, webhook.url)} a new secret."
    record(tx, caller, Action.WEBHOOK_SAVED, topics.ADMINS, summary)
    return Saved(await tx.one(webhooks.replace_secret(webhook_id, secret, overlap)), secret)


async def _replayed(tx: Transaction, caller: Caller, secret_hash: str) -> Saved | None:
    """The answer of the call that made this secret, while a webhook has it."""
    if (secret := await tx.first(webhooks.secret_by_hash(caller.tenant_id, secret_hash))) is None:
        return None
    record_no_change(tx)
    return Saved(await _locked(tx, caller, secret.webhook_id), secret.text)


@transactional
async def delete_webhook(tx: Transaction, caller: Caller, webhook_id: int) -> None:
    webhook = await _locked(tx, caller, webhook_id)
    await tx.run(webhooks.delete(webhook_id))
    record(tx, caller, Action.WEBHOOK_DELETED, topics.ADMINS, f"Deleted {_named(webhook.id, webhook.url)}.")


@transactional
async def redeliver(tx: Transaction, caller: Caller, webhook_id: int, delivery_id: int | None) -> int:
    webhook = await _locked(tx, caller, webhook_id)
    count = await tx.one(deliveries.restart(webhook_id, delivery_id))
    if delivery_id is not None and not count:
        raise not_found("This delivery", "deliveryId")
    await tx.run(webhooks.end_throttling(webhook_id))
    summary = f"Had {counted(count, 'message')} sent again to {_named(webhook.id, webhook.url)}."
    record(tx, caller, Action.WEBHOOK_REDELIVERED, topics.ADMINS, summary)
    return count


async def switch_off(db: Database, webhook_id: int, url: str) -> None:
    async with db.transaction() as tx:
        if tenant_id := await tx.first(webhooks.switch_off(webhook_id, url)):
            summary = f"Switched off {_named(webhook_id, url)}, since its receiver answered that it is gone."
            record(tx, Author(tenant_id), Action.WEBHOOK_SAVED, _topic(webhook_id), summary)


def _topic(webhook_id: int) -> Topic:
    return topics.ADMINS.about("webhook", webhook_id)


def _named(webhook_id: int, url: str) -> str:
    """By its host alone, since the rest of an address may be a secret of its receiver."""
    return f"webhook {webhook_id} at {httpx.URL(url).host}"


async def _locked(tx: Transaction, caller: Caller, webhook_id: int) -> WebhookRow:
    caller.require(Role.ADMIN)
    webhook = await tx.first(webhooks.by_id(caller.tenant_id, webhook_id, lock=True))
    if webhook is None:
        raise not_found("This webhook", "webhookId")
    return webhook


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _checked(webhook: WebhookRow) -> WebhookRow:
    if not webhook.event_types:
        raise invalid("A webhook needs at least one event type.", "input", "eventTypes")
    label = checks.text(webhook.label, "input", "label", longest=checks.LABEL_LENGTH)
    return replace(webhook, label=label, event_types=tuple(dict.fromkeys(webhook.event_types)))


async def _check_limits(session: Session, caller: Caller, webhook: WebhookRow) -> None:
    company, branch, conversion = webhook.company, webhook.branch, webhook.conversion
    if company is not None:
        branches = {each.code: each.branches for each in await session.all(companies.visible(caller.reach))}
        if company not in branches:
            raise not_found(f"The company {checks.quoted(company)}", "input", "company")
        if branch is not None and branch not in branches[company]:
            raise not_found(f"The branch {checks.quoted(branch)} of {company}", "input", "branch")
    elif branch is not None:
        raise invalid("A webhook for one branch needs its company.", "input", "company")
    if conversion is not None:
        every = await session.all(conversions.visible(caller.reach))
        if not any(each.key == conversion and each.target_kind for each in every):
            message = f"No conversion that makes documents has the key {checks.quoted(conversion)}."
            raise refusal(Reason.NOT_FOUND, message, "input", "conversion")
        if {EventType.DOCUMENTS_SAVED, EventType.DOCUMENTS_DELETED} & set(webhook.event_types):
            message = "No conversion saves or deletes documents. Give those events a webhook of their own."
            raise invalid(message, "input", "eventTypes")


def _check_url(text: str, allowed: Networks) -> None:
    checks.code(text, "input", "url", longest=2_000)
    try:
        url = httpx.URL(text)
        has_port = url.port is None or 0 < url.port < 2**16
        is_valid = has_port and url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host)
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise invalid(
            "url must be a whole http or https URL, such as https://example.com/hook.", "input", "url"
        )
    if url.userinfo:
        raise invalid("url must hold no user name or password. Check the signature instead.", "input", "url")
    if is_refused_literal(url.raw_host, allowed):  # a name is checked each time that it is looked up
        raise invalid(str(AddressRefused()), "input", "url")
