"""Webhook endpoints."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from db.core.paging import Listing
from db.core.rows import columns, names
from db.core.statement import Statement, rows_from, sql
from db.model.codes import EventType
from db.tables import webhooks


@dataclass(frozen=True, slots=True)
class WebhookRow:
    """Without its secrets, which only a claimed delivery carries."""

    id: int = 0
    url: str = ""
    label: str | None = None
    event_types: tuple[EventType, ...] = ()
    company: str | None = None
    branch: str | None = None
    conversion: str | None = None
    active: bool = True
    throttled_until: dt.datetime | None = None
    previous_secret_expires_at: dt.datetime | None = None
    created_at: dt.datetime | None = None


_ROW = names(WebhookRow)
_CHOSEN = ("url", "label", "event_types", "company", "branch", "conversion", "active")


def of_tenant(tenant_id: int) -> Listing[WebhookRow]:
    query = select(*columns(WebhookRow, webhooks)).where(webhooks.c.tenant_id == tenant_id)
    return Listing(query, WebhookRow, [webhooks.c.id])


def by_id(tenant_id: int, webhook_id: int, *, lock: bool = False) -> Statement[WebhookRow]:
    locking = "for no key update" if lock else ""
    return rows_from(
        WebhookRow,
        f"webhooks where tenant_id = $tenant and id = $id {locking}",
        tenant=tenant_id,
        id=webhook_id,
    )


@dataclass(slots=True)
class Secret:
    webhook_id: int
    text: str


def secret_by_hash(tenant_id: int, secret_hash: str) -> Statement[Secret]:
    """The present secret that has this SHA-256."""
    return sql(
        """select id, secret from webhooks
        where tenant_id = $tenant and encode(sha256(convert_to(secret, 'utf8')), 'hex') = $hash""",
        tenant=tenant_id,
        hash=secret_hash,
    ).returning(Secret)


def create(tenant_id: int, webhook: WebhookRow, secret: str, position: int) -> Statement[WebhookRow]:
    return sql(
        f"""insert into webhooks (tenant_id, {", ".join(_CHOSEN)}, secret, position)
        values ($tenant, {", ".join(f"${name}" for name in _CHOSEN)}, $secret, $position)
        returning {_ROW}""",
        tenant=tenant_id,
        **_chosen(webhook),
        secret=secret,
        position=position,
    ).returning(WebhookRow)


def save(webhook: WebhookRow) -> Statement[WebhookRow]:
    return sql(
        f"""update webhooks set {", ".join(f"{name} = ${name}" for name in _CHOSEN)},
            throttled_until = case when url = $url then throttled_until end
        where id = $id returning {_ROW}""",
        **_chosen(webhook),
        id=webhook.id,
    ).returning(WebhookRow)


def _chosen(webhook: WebhookRow) -> dict[str, Any]:
    return {name: getattr(webhook, name) for name in _CHOSEN}


def switch_off(webhook_id: int, url: str) -> Statement[int]:
    """Returns its tenant. Does nothing if the URL has changed, since the answer came from the old one."""
    return sql(
        "update webhooks set active = false where id = $id and url = $url and active returning tenant_id",
        id=webhook_id,
        url=url,
    ).returning(int)


def throttle(webhook_id: int, url: str, pause: dt.timedelta) -> Statement[Any]:
    return sql(
        """update webhooks set throttled_until = greatest(throttled_until, now() + $pause::interval)
        where id = $id and url = $url""",
        pause=pause,
        id=webhook_id,
        url=url,
    )


def end_throttling(webhook_id: int) -> Statement[Any]:
    return sql("update webhooks set throttled_until = null where id = $id", id=webhook_id)


def replace_secret(webhook_id: int, secret: str, overlap: dt.timedelta) -> Statement[WebhookRow]:
    return sql(
        f"""update webhooks set secret = $secret, previous_secret = secret,
            previous_secret_expires_at = now() + $overlap::interval
        where id = $id returning {_ROW}""",
        secret=secret,
        overlap=overlap,
        id=webhook_id,
    ).returning(WebhookRow)


def delete(webhook_id: int) -> Statement[Any]:
    return sql("delete from webhooks where id = $id", id=webhook_id)


@dataclass(slots=True)
class Outstanding:
    id: int
    tenant_id: int
    has_new_events: bool


def outstanding() -> Statement[Outstanding]:
    """The active endpoints that have events to look at or deliveries due."""
    return sql(
        """select id, tenant_id, has_new_events from (
            select w.id, w.tenant_id, coalesce(h.position > w.position, false) or (select true from events e
                where e.tenant_id = w.tenant_id and e.position is null limit 1) is true as has_new_events
            from webhooks w left join event_heads h using (tenant_id) where w.active) w
        where has_new_events or (select min(next_attempt_at) from webhook_deliveries d
            where d.webhook_id = w.id) <= now()"""
    ).returning(Outstanding)
