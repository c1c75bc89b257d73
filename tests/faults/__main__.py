"""The long run: python -m tests.faults --seed 1 --faults 500 --lines 1000000"""

import argparse
import asyncio
import shutil
import statistics
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.faults.harness.cluster import LEASE_SECONDS
from tests.faults.harness.run import Run

LONGEST_TAKEOVER_SECONDS = LEASE_SECONDS + 5


def summary(run, seconds):
    waits, faults = run.resumed_after, run.injected
    return f"""\
{faults.total():,} faults of {len(faults)} kinds over {run.ledger.lines:,} lines, in {seconds:.0f} s
{run.converted_under_faults:,} batch lines had succeeded by the last fault
{len(run.api.accepted):,} submissions, {run.ticks:,} schedule ticks, {len(run.subscribers.newest):,} batches
{run.api.resends:,} requests sent again, {len(run.cluster.processes) - len(run.cluster.services):,} restarts
{run.subscribers.finished:,} subscribers saw their batch end, {len(run.inbox.received):,} webhooks arrived
Work resumed {statistics.median(waits):.1f} s after a worker's death (median of {len(waits)}), \
{max(waits):.1f} s at most, with a lease of {LEASE_SECONDS} s"""


def main():
    parser = argparse.ArgumentParser(description="Convert orders while processes and servers fail.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--minutes", type=float, default=30, help="give up after this long")
    options = parser.parse_args()

    folder, began = Path(tempfile.mkdtemp(prefix="faults-")), time.monotonic()
    run = Run(options.seed, options.faults, options.lines)
    try:
        problems = asyncio.run(asyncio.wait_for(run.problems(folder), options.minutes * 60))
    except Exception:
        problems = [traceback.format_exc(), f"The run stopped after {run.injected.total()} faults."]
    else:
        print(summary(run, time.monotonic() - began))
        if max(run.resumed_after) > LONGEST_TAKEOVER_SECONDS:
            problems.append(f"Work took more than {LONGEST_TAKEOVER_SECONDS} s to resume.")
    if problems:
        sys.exit("\n".join([*problems, f"FAILED. The logs and the database are in {folder}."]))
    shutil.rmtree(folder)
    print("Every check passed.")


if __name__ == "__main__":
    main()
