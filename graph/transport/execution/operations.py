"""Prepares a request as an operation and runs it, the same way for every protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import strawberry
from graphql import GraphQLError, OperationType
from strawberry.execution.is_awaitable import optimized_is_awaitable

from db.core.slots import Slots
from domain.foundation.access.caller import Caller
from graph.transport import limits
from graph.transport.errors import InvalidOperation
from graph.transport.execution.executor import BoundedExecutor
from graph.transport.execution.query_cache import QueryCache
from graph.transport.execution.query_size import check_node_count
from graph.transport.messages import Params


@dataclass(frozen=True, slots=True)
class Operation:
    caller: Caller
    params: Params
    type: OperationType
    executor: BoundedExecutor


class Operations:
    def __init__(self, schema: strawberry.Schema, make_context: Callable[[Caller], object]) -> None:
        # Schema.execute cannot keep a parsed query, nor give each event of a subscription its own context.
        self._schema = schema._schema
        self._make_context = make_context
        self._queries = QueryCache(self._schema)
        self._slots = Slots(limits.RUNNING_OPERATIONS)

    async def prepare(self, caller: Caller, params: Params) -> Operation:
        """Check the query, its variables and its cost. No resolver runs."""
        query = self._queries.cached(params)
        if query is None:
            async with self._slots.one_for(caller.credential_id):
                query = await self._queries.load(params)
        executor = BoundedExecutor.build(
            self._schema,
            query.document,
            context_value=self._make_context(caller),
            raw_variable_values=params.variables,
            operation_name=params.operation_name,
            is_awaitable=optimized_is_awaitable,  # type: ignore[arg-type]
        )
        if isinstance(executor, list):
            raise InvalidOperation(executor)
        try:
            check_node_count(query.pages, executor.variable_values)
        except GraphQLError as error:
            raise InvalidOperation([error]) from None
        return Operation(caller, params, query.operation.operation, cast(BoundedExecutor, executor))

    async def run(self, operation: Operation) -> str:
        """The response to a query or a mutation, as JSON."""
        async with self._slots.one_for(operation.caller.credential_id):
            response = await operation.executor.respond()
        # The executor refers to itself, so a large input would stay in memory until the collector next runs.
        for variables in operation.executor.variable_values:
            variables.clear()
        return response
