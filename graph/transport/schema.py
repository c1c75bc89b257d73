"""Builds the Strawberry schema that the routes serve."""

from collections.abc import Mapping

import strawberry
from strawberry.schema.config import StrawberryConfig
from strawberry.types.scalar import ScalarDefinition


def build_schema(
    query: type, mutation: type, subscription: type, scalar_map: Mapping[object, ScalarDefinition]
) -> strawberry.Schema:
    return strawberry.Schema(query, mutation, subscription, config=StrawberryConfig(scalar_map=scalar_map))
