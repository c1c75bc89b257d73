"""Running checks, and gathering what they find."""

import asyncio
import time

from tests.faults.harness import checks

EXAMPLES = 5


async def problems_of(*started_checks):
    problems = []
    for check in started_checks:
        found = [f"{check.__name__}: {problem}" async for problem in check]
        problems += found[:EXAMPLES]
        if len(found) > EXAMPLES:
            problems.append(f"{check.__name__}: and {len(found) - EXAMPLES:,} more")
    return problems


async def comes_true(check, *arguments, seconds=60):
    deadline = time.monotonic() + seconds
    while problems := await problems_of(check(*arguments)):
        assert time.monotonic() < deadline, "\n".join([f"After {seconds} s:", *problems])
        await asyncio.sleep(0.2)


async def problems_at_rest(cluster, ledger, accepted):
    """For when every order of the ledger should have been converted."""
    return await problems_of(
        checks.units(cluster, ledger),
        checks.adjustments(cluster, ledger),
        checks.refunds(cluster, ledger),
        checks.corrections(cluster),
        checks.stock(cluster, ledger),
        checks.series(cluster),
        checks.whole_chunks(cluster),
        checks.events(cluster),
        checks.reservations(cluster),
        checks.promised_once(cluster),
        checks.submissions(cluster, accepted),
        checks.processes(cluster),
        checks.auditor(cluster),
    )
