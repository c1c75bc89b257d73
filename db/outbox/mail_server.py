"""The one row that says which worker talks to the mail server, and how long an outage stops all mail."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.core.statement import Statement, sql

ROW_ID = 1


def hold(worker: str, lease: dt.timedelta) -> Statement[int]:
    """Takes or renews the lease. Returns the outages in a row, and no row if the worker may not send."""
    return sql(
        f"""insert into mail_server as s (id, holder, held_until)
        values ({ROW_ID}, $worker, now() + $lease::interval)
        on conflict (id) do update set holder = excluded.holder, held_until = excluded.held_until
        where (s.holder = excluded.holder or s.held_until <= now()) and (s.paused_until > now()) is not true
        returning outages""",
        worker=worker,
        lease=lease,
    ).returning(int)


def pause(outages: int, wait: dt.timedelta, shortest_wait: dt.timedelta) -> Statement[Any]:
    """Afterwards any worker may try."""
    return sql(
        """update mail_server set outages = $outages, held_until = now(),
            paused_until = now() + $wait::interval, paused_at_least_until = now() + $shortest::interval""",
        outages=outages,
        wait=wait,
        shortest=shortest_wait,
    )


def shorten_pause() -> Statement[Any]:
    return sql(
        """update mail_server set paused_until = paused_at_least_until
        where paused_until > paused_at_least_until"""
    )


@dataclass(slots=True)
class Pause:
    id: int
    until: dt.datetime


def present_pause(ids: Sequence[int]) -> Statement[Pause]:
    query = "select id, paused_until from mail_server where id = any($ids) and paused_until > now()"
    return sql(query, ids=ids).returning(Pause)


def recovered() -> Statement[Any]:
    return sql("update mail_server set outages = 0")
