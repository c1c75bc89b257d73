#!/bin/sh
# Rewrites ../released from a checkout of commit f48f27b. Needs uv, and PostgreSQL 15 for a dump that
# every supported version can read.
#   tests/upgrade/recording/record.sh CHECKOUT
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
cd "$1"
cp schema.graphql "$here/../released/"
# The release allows this older list of currencies, which still has BGN.
PYTHONPATH=. exec uv run --isolated --frozen --extra embedded --with 'iso4217==1.14.*' python "$here/record.py"
