"""One worker: what it does, and how often."""

import asyncio
from functools import partial

import structlog

from db.core import locks
from db.core.database import Database
from db.model.batches import Worker
from domain.exchange.mail.deliver import Mailer
from domain.exchange.mail.server import MailServer
from domain.exchange.webhooks.deliver import deliver_due, prune_deliveries, queue_deliveries
from domain.exchange.webhooks.policy import DEFAULT_POLICY, WebhookPolicy
from domain.foundation.outbox.pace import Pace
from domain.rendering.printing.printer import Printer
from domain.unattended.schedules.fire import fire_due_schedules
from domain.unattended.upkeep.clock_corrections import follow_the_clock
from domain.unattended.upkeep.reconcile import reconcile_due
from jobs.duties import every, serve_queues, survive
from jobs.runner import Runner
from jobs.wake_ups import serve_wake_ups

SWEEP_SECONDS = 0.5
STALL_SECONDS = 1
SCHEDULE_SECONDS = 1
CLOCK_SECONDS = 10
RECONCILE_CHECK_SECONDS = 60
PRUNE_SECONDS = 3_600

log = structlog.get_logger()


async def run_worker(
    db: Database,
    worker: Worker,
    stop: asyncio.Event,
    webhooks: WebhookPolicy = DEFAULT_POLICY,
    mail_server: MailServer | None = None,
) -> None:
    runner = Runner(db, worker)
    pace = Pace(runner.is_busy)
    async with asyncio.TaskGroup() as group:
        duties = [
            serve_wake_ups(db.signals.redis, partial(survive, "wake-up", runner.work)),
            every(SWEEP_SECONDS, "sweep", runner.sweep),
            every(STALL_SECONDS, "stalls", lambda: db.run(locks.end_stalled_sessions(worker.lease))),
            every(SCHEDULE_SECONDS, "schedules", partial(fire_due_schedules, db.impatient(), worker.name)),
            every(CLOCK_SECONDS, "clock", partial(follow_the_clock, db.impatient(), worker.lease)),
            every(RECONCILE_CHECK_SECONDS, "reconcile", partial(reconcile_due, db.impatient(), worker.name)),
            serve_queues(db, "webhooks", queue_deliveries, partial(deliver_due, policy=webhooks, pace=pace)),
            every(PRUNE_SECONDS, "prune deliveries", partial(prune_deliveries, db)),
        ]
        if mail_server:
            mailer = Mailer(worker, Printer(db, in_background=True), mail_server, pace)
            duties.append(_send_mail(db, mailer))
        tasks = [group.create_task(duty) for duty in duties]
        log.info("worker_started", worker=worker.name)
        await stop.wait()
        await runner.stop()
        for task in tasks:
            task.cancel()
    log.info("worker_stopped", worker=worker.name)


async def _send_mail(db: Database, mailer: Mailer) -> None:
    try:
        await serve_queues(db, "mail", mailer.due_queues, mailer.send_due)
    finally:
        await mailer.close()
