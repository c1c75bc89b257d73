"""Measures a valid operation before it runs: its depth, its width and the nodes it can return."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLField,
    GraphQLNamedType,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    VariableValues,
    get_argument_values,
    get_named_type,
    get_nullable_type,
    is_list_type,
)

from graph.transport import limits
from graph.transport.errors import limit_exceeded


@dataclass(frozen=True, slots=True)
class Page:
    """A selected list whose length is set by `first`, with the pages selected in each of its items."""

    definition: GraphQLField
    field: FieldNode
    nested: list["Page"]


def too_deep() -> GraphQLError:
    return limit_exceeded(f"The query is nested deeper than the depth limit of {limits.DEPTH}.")


def check_node_count(pages: list[Page], variables: VariableValues) -> None:
    if (nodes := _count_nodes(pages, variables)) > limits.NODES:
        raise limit_exceeded(
            f"The operation could return {nodes:,} nodes, and the limit is {limits.NODES:,}. "
            'Ask for smaller pages with "first".'
        )


def _count_nodes(pages: list[Page], variables: VariableValues) -> int:
    total = 0
    for page in pages:
        first = get_argument_values(page.definition, page.field, variables).get("first") or 0
        total += max(first, 0) * (1 + _count_nodes(page.nested, variables))
    return total


def measure(schema: GraphQLSchema, document: DocumentNode, operation: OperationDefinitionNode) -> list[Page]:
    """The operation's pages. Refuses an operation that is too deep or too wide."""
    root = schema.get_root_type(operation.operation)
    assert root  # Validation refuses an operation whose root type is missing.
    return _Walk(schema, document).pages(root, [operation.selection_set], depth=1, connection=None)


class _Walk:
    """Visits selections as execution would: fragments written out, fields of one name merged."""

    def __init__(self, schema: GraphQLSchema, document: DocumentNode) -> None:
        self._schema = schema
        self._fragments = {
            node.name.value: node for node in document.definitions if isinstance(node, FragmentDefinitionNode)
        }
        self._selections = 0
        self._aliases = 0

    def pages(
        self,
        parent: GraphQLNamedType,
        selection_sets: Iterable[SelectionSetNode],
        depth: int,
        connection: tuple[GraphQLField, FieldNode] | None,
    ) -> list[Page]:
        if depth > limits.DEPTH:
            raise too_deep()
        merged: dict[tuple[GraphQLNamedType, str], list[FieldNode]] = defaultdict(list)
        spread: set[str] = set()
        for selection_set in selection_sets:
            for owner, field in self._fields(parent, selection_set, spread):
                if field.selection_set:
                    merged[owner, (field.alias or field.name).value].append(field)

        pages = []
        for (owner, _), fields in merged.items():
            definition = self._schema.get_field(owner, fields[0].name.value)  # type: ignore[arg-type]
            assert definition
            nested = self.pages(
                get_named_type(definition.type),
                [field.selection_set for field in fields if field.selection_set],
                depth + 1,
                (definition, fields[0]) if "first" in definition.args else None,
            )
            is_page = is_list_type(get_nullable_type(definition.type))
            pages += [Page(*connection, nested)] if connection and is_page else nested
        return pages

    def _fields(
        self, owner: GraphQLNamedType, selection_set: SelectionSetNode, spread: set[str]
    ) -> Iterator[tuple[GraphQLNamedType, FieldNode]]:
        for selection in selection_set.selections:
            self._count(aliased=isinstance(selection, FieldNode) and selection.alias is not None)
            if isinstance(selection, FieldNode):
                yield owner, selection
            elif isinstance(selection, InlineFragmentNode):
                yield from self._fragment_fields(owner, selection, spread)
            elif isinstance(selection, FragmentSpreadNode) and selection.name.value not in spread:
                spread.add(selection.name.value)
                yield from self._fragment_fields(owner, self._fragments[selection.name.value], spread)

    def _fragment_fields(
        self, owner: GraphQLNamedType, fragment: InlineFragmentNode | FragmentDefinitionNode, spread: set[str]
    ) -> Iterator[tuple[GraphQLNamedType, FieldNode]]:
        if fragment.type_condition:
            owner = self._schema.type_map[fragment.type_condition.name.value]
        return self._fields(owner, fragment.selection_set, spread)

    def _count(self, aliased: bool) -> None:
        self._selections += 1
        self._aliases += aliased
        if self._aliases > limits.ALIASES:
            raise limit_exceeded(f"The query has more than the limit of {limits.ALIASES} aliases.")
        if self._selections > limits.SELECTIONS:
            raise limit_exceeded(
                f"With its fragments written out, the query has more than the limit of "
                f"{limits.SELECTIONS:,} selections."
            )
