"""Runs an operation within the limits on a result, and pauses during a large one to serve others."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

from graphql import (
    ExecutionResult,
    GraphQLError,
    GraphQLLeafType,
    GraphQLObjectType,
    GraphQLOutputType,
    get_named_type,
)
from graphql.execution.collect_fields import FieldDetailsList, GroupedFieldSet
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from graph.transport import limits
from graph.transport.errors import Json, describe_all, limit_exceeded
from graph.transport.execution.schema import PLAIN_READER
from graph.transport.messages import encode, encoded_size

FIELDS_BETWEEN_PAUSES = 5_000

_PUNCTUATION_BYTES = len('"":,')  # JSON adds these to each field's name.


class BoundedExecutor(StrawberryGraphQLCoreExecutionContext):
    """Counts the result as it is built, since a list without `first` cannot be sized in advance."""

    _nodes = 0
    _fields = 0
    _bytes = 0
    _overflow: GraphQLError | None = None
    _fields_since_pause = 0
    _pause: asyncio.Task[None] | None = None

    async def respond(self) -> str:
        """Execute, and return the response as JSON."""
        result: Any = self.execute_operation()
        if self.is_awaitable(result):
            result = await result
        return encode(_response(ExecutionResult(None, [self._overflow]) if self._overflow else result))

    def execute_fields(
        self,
        parent_type: GraphQLObjectType,
        source_value: Any,
        path: Path | None,
        grouped_field_set: GroupedFieldSet,
        position_context: Any,
    ) -> Any:
        self._fields += len(grouped_field_set)
        if self._fields > limits.RESULT_FIELDS:
            raise self._too_large(f"{limits.RESULT_FIELDS:,} fields")
        self._count_bytes(sum(map(len, grouped_field_set)) + _PUNCTUATION_BYTES * len(grouped_field_set))
        return super().execute_fields(parent_type, source_value, path, grouped_field_set, position_context)

    def execute_field(
        self,
        parent_type: GraphQLObjectType,
        source: Any,
        field_details_list: FieldDetailsList,
        path: Path,
        position_context: Any,
    ) -> Any:
        field = parent_type.fields.get(field_details_list[0].node.name.value)
        if field and (read := field.extensions.get(PLAIN_READER)):
            try:
                value = read(source)
                self._count_bytes(encoded_size(value))
                return value
            except Exception as error:
                self.handle_field_error(error, field.type, field_details_list, path)
                return None
        if self._overflow:  # Nothing more is loaded for a result that will not be sent.
            raise limit_exceeded(self._overflow.message)
        return super().execute_field(parent_type, source, field_details_list, path, position_context)

    def complete_leaf_value(self, return_type: GraphQLLeafType, result: Any) -> Any:  # type: ignore[override]
        value = super().complete_leaf_value(return_type, result)
        self._count_bytes(encoded_size(value))
        return value

    def complete_iterable_value(
        self,
        item_type: GraphQLOutputType,
        field_details_list: FieldDetailsList,
        info: Any,
        path: Path,
        items: Iterable[Any],
        position_context: Any,
    ) -> Any:
        items = list(items)
        complete = partial(
            super().complete_iterable_value,
            item_type,
            field_details_list,
            info,
            path,
            items,
            position_context,
        )
        node_type = get_named_type(item_type)
        if not items or not isinstance(node_type, GraphQLObjectType):
            return complete()

        self._nodes += len(items)
        if self._nodes > limits.NODES:
            raise self._too_large(f"{limits.NODES:,} nodes")
        fields = len(items) * len(self.collect_subfields(node_type, field_details_list).grouped_field_set)
        if self._fields_since_pause > FIELDS_BETWEEN_PAUSES:
            self._fields_since_pause = 0
            self._pause = asyncio.create_task(_pause_after(self._pause))
        self._fields_since_pause += fields
        return complete() if self._pause is None or self._pause.done() else self._later(self._pause, complete)

    async def _later(self, pause: Awaitable[None], complete: Callable[[], Any]) -> Any:
        await asyncio.shield(pause)
        completed = complete()
        return await completed if self.is_awaitable(completed) else completed

    def _count_bytes(self, size: int) -> None:
        """Counts before encoding, because aliases can repeat one large value until memory runs out."""
        self._bytes += size
        if self._bytes > limits.RESULT_MEGABYTES << 20:
            raise self._too_large(f"{limits.RESULT_MEGABYTES} MB")

    def _too_large(self, limit: str) -> GraphQLError:
        message = (
            f"The result has more than the limit of {limit}. Select less. "
            "Whatever a mutation has written stays written."
        )
        self._overflow = limit_exceeded(message)
        # Each raise gets a new error, since the traceback of a reused one would keep growing.
        return limit_exceeded(message)


async def _pause_after(previous: Awaitable[None] | None) -> None:
    """Lists wait in groups, not singly, so that a DataLoader still gets many keys at once."""
    if previous:
        await previous
    await asyncio.sleep(0)  # This lets the previous group of lists run before the pause starts.
    await asyncio.sleep(0.002)


def _response(result: ExecutionResult) -> Json:
    if result.errors:
        return {"data": result.data, "errors": describe_all(result.errors)}
    return {"data": result.data}
