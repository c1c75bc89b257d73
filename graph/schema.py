"""The schema, put together from the Query and Mutation class of every module in graph/api."""

from importlib import import_module
from pkgutil import walk_packages

from strawberry.tools import merge_types

import graph.types.enums  # noqa: F401  (describes the enumerations before anything uses them)
from graph import api
from graph.api.batches.subscriptions import Subscription
from graph.transport.execution.schema import build_schema
from graph.types.scalars import SCALARS

_SUBJECTS = [import_module(module.name) for module in walk_packages(api.__path__, "graph.api.")]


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
