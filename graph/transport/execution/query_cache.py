"""Parses, validates and measures a query once, and remembers the outcome."""

from collections import OrderedDict
from dataclasses import dataclass

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    GraphQLSyntaxError,
    IntValueNode,
    OperationDefinitionNode,
    ValidationRule,
    get_operation_ast,
    parse,
    specified_rules,
)
from graphql.validation.validate import ValidationAbortedError
from starlette.concurrency import run_in_threadpool
from strawberry.schema.schema import validate_document

from graph.transport import limits
from graph.transport.errors import InvalidOperation, limit_exceeded
from graph.transport.execution.query_size import Page, measure, too_deep
from graph.transport.messages import INT_CHARACTERS, Params

CACHED_CHARACTERS = 500_000


@dataclass(frozen=True, slots=True)
class Query:
    document: DocumentNode
    operation: OperationDefinitionNode
    pages: list[Page]


class QueryCache:
    """The queries used most recently, up to a total length of text."""

    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._cache: OrderedDict[tuple[str, str | None], Query] = OrderedDict()
        self._characters = 0

    def cached(self, params: Params) -> Query | None:
        key = (params.query, params.operation_name)
        if query := self._cache.get(key):
            self._cache.move_to_end(key)
        return query

    async def load(self, params: Params) -> Query:
        if query := self.cached(params):
            return query
        key = (params.query, params.operation_name)
        # Validating a long query can take a second, during which others must be served.
        query = await run_in_threadpool(_analyse, self._schema, *key)
        if key not in self._cache:
            self._cache[key] = query
            self._characters += len(params.query)
        while self._characters > CACHED_CHARACTERS:
            (text, _), _ = self._cache.popitem(last=False)
            self._characters -= len(text)
        return query


class _LiteralsRule(ValidationRule):
    """Refuses an integer literal past 64 bits, since orjson could not write it in a response."""

    def enter_int_value(self, node: IntValueNode, *_: object) -> None:
        if len(node.value) > INT_CHARACTERS:
            self.report_error(
                GraphQLError("This number is too long for a query. Send it as a variable.", node)
            )


def _analyse(schema: GraphQLSchema, text: str, operation_name: str | None) -> Query:
    document = _parse(text)
    if errors := validate_document(schema, document, (*specified_rules, _LiteralsRule)):
        if isinstance(errors[0], ValidationAbortedError):
            raise limit_exceeded("The query repeats fields or nests fragments past the limit of validation.")
        raise InvalidOperation(errors)
    operation = get_operation_ast(document, operation_name)
    if operation is None:
        raise InvalidOperation([GraphQLError('"operationName" must name one of the query\'s operations.')])
    return Query(document, operation, measure(schema, document, operation))


def _parse(text: str) -> DocumentNode:
    advice = "Send large inputs as variables."
    if len(text) > limits.QUERY_CHARACTERS:
        raise limit_exceeded(
            f"The query is longer than the limit of {limits.QUERY_CHARACTERS:,} characters. {advice}"
        )
    try:
        return parse(text, max_lexical_tokens=limits.QUERY_TOKENS, max_comments=limits.QUERY_TOKENS)
    except GraphQLSyntaxError as error:
        # The parser raises the same class for its limits as for bad syntax, so only the message differs.
        if error.description.startswith("Document contains more than"):
            raise limit_exceeded(
                f"The query has more than the limit of {limits.QUERY_TOKENS:,} tokens. {advice}"
            ) from None
        if "nested too deeply" in error.description:
            raise too_deep() from None
        raise InvalidOperation([error]) from None
