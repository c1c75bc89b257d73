"""Keeping query plans right, however stale the statistics are.

PostgreSQL keeps a plan that it made while a table was small. Once a large import has filled that table,
such a plan reads all of it for every row it looks up, until autovacuum next analyses it. So sequential
scans are switched off, and queries leave the planner no way but the intended one:

- A join is written `t.key = any(array[other.key])`. Only a lookup in t's index can serve that.
- A test that is not meant to find the rows is written in a way that no index can serve: `t.column + 0`,
  `is not distinct from`, `(…) is true` or `only_filtering`.
- An empty array is not looked up. It implies any partial index's condition, so all of that may be read.
"""

from typing import Any

from sqlalchemy import ColumnElement, Text, and_, any_, false, func, literal_column
from sqlalchemy.dialects.postgresql import array

QUERY_SETTINGS = {
    "jit": "off",
    "max_parallel_workers_per_gather": "0",  # starting a worker takes longer than most statements
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",  # unlike an index scan, it never learns to skip dead entries
    "random_page_cost": "1.1",
    "cpu_index_tuple_cost": "0.05",
    "plan_cache_mode": "force_custom_plan",
}
# The engine's statements are few and run often, so each is planned once.
TRANSACTION_SETTINGS = QUERY_SETTINGS | {
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_material": "off",
    "enable_memoize": "off",
    "plan_cache_mode": "force_generic_plan",
}
FREE_PLANNER = "".join(
    f"set local {name} = on;" for name in TRANSACTION_SETTINGS if name.startswith("enable_")
)


def looked_up(indexed: ColumnElement[Any], key: ColumnElement[Any]) -> ColumnElement[bool]:
    return indexed == any_(array([key]))


def unindexed(number: ColumnElement[Any]) -> ColumnElement[Any]:
    return number + literal_column("0")


def unindexed_code(code: ColumnElement[Any]) -> ColumnElement[Any]:
    return code.op("||", return_type=Text)(literal_column("''")).self_group()


def only_filtering(*tests: ColumnElement[bool]) -> ColumnElement[bool]:
    # The planner supposes that half pass a coalesce. If it expected few, it might read the whole table first.
    return func.coalesce(and_(*tests), false())
