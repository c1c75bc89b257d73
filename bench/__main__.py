"""Runs the benchmarks and prints their figures as a Markdown table. Needs Linux and an idle machine."""

import argparse
import resource
from pathlib import Path

import uvloop

from bench import (
    api_cost,
    confirmations,
    conversion,
    figures,
    files,
    latency,
    neighbours,
    operations,
    regressions,
    scale,
    selecting,
)
from bench.installation import Options

BENCHMARKS = {
    "floor": conversion.against_the_floor,
    "distant": conversion.distant_database,
    "shapes": conversion.other_shapes,
    "whole-invoices": conversion.whole_invoices,
    "confirmations": confirmations.against_picks,
    "latency": latency.small_order,
    "requests": api_cost.requests,
    "short-cuts": api_cost.short_cuts,
    "subscribers": api_cost.subscribers,
    "operations": operations.bulk_operations,
    "printing": operations.printing,
    "pdfs": files.pdfs,
    "e-invoices": files.e_invoices,
    "files-memory": files.memory,
    "neighbours": neighbours.beside_each_load,
    "workers": conversion.more_workers,
    "preview": selecting.previews,
    "release": regressions.against_the_release,
    "branches": selecting.many_branches,
    "scale": scale.large_batches,
}

parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; default: all")
parser.add_argument("--seed", type=int, default=1, help="for the generated orders")
parser.add_argument("--rounds", type=int, default=3, help="a rate is the median of this many")
parser.add_argument("--large-lines", type=int, default=1_000_000, help="the size of the large batch")
parser.add_argument("--documents", type=int, default=1_200, help="how many files-memory zips and sends")
parser.add_argument("--confirmed-lines", type=int, default=20_000, help="how many confirmations converts")
parser.add_argument("--order-sizes", type=Path, help="a CSV file whose first column gives uneven orders")
parser.add_argument("--odoo-url", help="also time Odoo, on this PostgreSQL server; see baselines/odoo.py")
arguments = vars(parser.parse_args())
names = arguments.pop("names") or list(BENCHMARKS)
if unknown := set(names) - BENCHMARKS.keys():
    parser.error(f"unknown benchmark: {', '.join(unknown)}")

# Each subscriber is a socket.
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
figures.heading()
for name in names:
    uvloop.run(BENCHMARKS[name](Options(**arguments)))
