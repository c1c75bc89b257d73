"""The schema, put together from its subjects."""

from strawberry.tools import merge_types

import graph.types.enums  # noqa: F401  (describes the enumerations before anything uses them)
from graph.api import (
    access,
    batches,
    conversions,
    documents,
    feed,
    finding,
    job_runs,
    oidc_users,
    printing,
    schedules,
    setup,
    webhooks,
)
from graph.api.subscriptions import Subscription
from graph.transport import build_schema
from graph.types.scalars import SCALARS

_SUBJECTS = (
    access,
    setup,
    conversions,
    finding,
    documents,
    batches,
    printing,
    schedules,
    job_runs,
    feed,
    webhooks,
    oidc_users,
)


def _root(name: str, description: str) -> type:
    merged = merge_types(
        name, tuple(getattr(subject, name) for subject in _SUBJECTS if hasattr(subject, name))
    )
    merged.__strawberry_definition__.description = description  # type: ignore[attr-defined]
    return merged


schema = build_schema(
    _root("Query", "Reads. What lies outside your scope looks as if it did not exist."),
    _root("Mutation", "Writes. A payload with errors means that nothing was written."),
    Subscription,
    SCALARS,
)
