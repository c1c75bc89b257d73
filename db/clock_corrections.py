"""Bringing back the work that waits for a time which was read before the clock was set back.

Each statement knows such a row by a time in the future that can only be a past one. A time that a user chose
stays. Locked rows are left for the next look.
"""

import datetime as dt

from db.core.statement import Statement, sql

# Not now(), which may be older than a row that the statement sees. Less than the leeway is only a delay.
_FUTURE = "clock_timestamp() + interval '5 seconds'"


def of_tenants(reconcile_interval: dt.timedelta) -> Statement[int]:
    return sql(
        f"""update tenants set last_turn_at = least(last_turn_at, now()),
            reconciled_at = case when reconciled_at > {_FUTURE} then now() - $interval::interval
                else reconciled_at end
        where id = any(array(select id from tenants where greatest(last_turn_at, reconciled_at) > {_FUTURE}
            for no key update skip locked))
        returning id""",
        interval=reconcile_interval,
    ).returning(int)


def of_batches(lease: dt.timedelta, longest_wait: dt.timedelta) -> Statement[int]:
    """A lease gets its full length from now, since its worker may be alive."""
    due = "case when status = 'SCHEDULED' and due_at = run_at then null else due_at end"
    return sql(
        f"""update batches set version = version + 1,
            due_at = case when {due} > now() then now() else due_at end,
            next_attempt_at = case when next_attempt_at > now() then now() else next_attempt_at end,
            lease_expires_at = case when lease_expires_at > now() then now() + $lease::interval
                else lease_expires_at end,
            running_since = case when running_since > now() then now() else running_since end,
            last_turn_at = least(last_turn_at, now()), updated_at = least(updated_at, now())
        where id = any(array(select own.id from tenants t, lateral (select id from batches
            where tenant_id = t.id and quiet_since = 'infinity' and greatest(
                last_turn_at, updated_at, lease_expires_at - $longest::interval,
                {due} - case when next_attempt_at is null then '0' else $longest::interval end) > {_FUTURE}
            for no key update skip locked) own))
        returning id""",
        lease=lease,
        longest=max(lease, longest_wait),
    ).returning(int)


def of_mails() -> Statement[int]:
    return sql(f"{_waiting_in('mails')} returning id").returning(int)


def of_mail_server(lease: dt.timedelta) -> Statement[int]:
    """Its holder may be alive, so it keeps a full lease, unless it has let go for a pause."""
    return sql(
        f"""update mail_server set
            held_until = now() + case when paused_until >= held_until then '0' else $lease::interval end,
            paused_until = null, paused_at_least_until = null
        where held_until - $lease::interval > {_FUTURE} returning id""",
        lease=lease,
    ).returning(int)


def of_webhook_deliveries(longest_pause: dt.timedelta) -> Statement[int]:
    """It also ends the pause that an answer to one of them may have asked for."""
    return sql(
        f"""with moved as ({_waiting_in("webhook_deliveries")} returning id, webhook_id),
        resumed as (update webhooks set throttled_until = null where id = any(array(select id from webhooks
            where throttled_until > now() and (id in (select webhook_id from moved)
                or throttled_until - $longest::interval > {_FUTURE})
            for no key update skip locked)))
        select id from moved""",
        longest=longest_pause,
    ).returning(int)


def _waiting_in(table: str) -> str:
    """Each keeps the length of its wait or lease. One that is still to be tried was due at once."""
    return f"""update {table} set
            next_attempt_at = now() + case when attempt_count = 0 then '0'
                else next_attempt_at - last_attempt_at end,
            last_attempt_at = case when last_attempt_at > now() then now() else last_attempt_at end
        where id = any(array(select id from {table} where next_attempt_at > now()
            and case when attempt_count = 0 then next_attempt_at else last_attempt_at end > {_FUTURE}
            for no key update skip locked))"""
