#!/bin/sh
# Rewrites ../released/VERSION from a checkout of that release: commit f48f27b for 0.1.0, and 6a82df8 for 0.2.0.
# Needs uv, and PostgreSQL 15 for a dump that every supported version can read.
#   tests/upgrade/recording/record.sh VERSION CHECKOUT
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
cd "$2"
cp schema.graphql "$here/../released/$1/"
# Both releases allow this older list of currencies, which still has BGN.
PYTHONPATH=".:$here/$1" exec uv run --isolated --frozen --extra embedded --with 'iso4217==1.14.*' \
    python "$here/record.py" "$here/../released/$1"
