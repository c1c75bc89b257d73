"""The layouts that a tenant has saved for its imports."""

from typing import Annotated, Any

import strawberry

from domain.exchange.imports.layouts.saved import delete_layout, saved_layouts
from graph.context import Info
from graph.describe import argument, field
from graph.types.errors import Answer, Payload, answer


@strawberry.type(description="The options of an import, kept by its saveLayout parameter.")
class ImportLayout:
    name: str = field("Its name.")
    headers: list[str] = field("A file with these headers is read with it.")


@strawberry.type(description="The answer to deleteImportLayout.")
class ImportLayoutPayload(Payload):
    pass


async def _layouts(info: Info) -> Any:
    return await saved_layouts(info.context.db, info.context.caller)


async def _delete(info: Info, name: Annotated[str, argument("The layout's name.")]) -> Answer:
    return await answer(info, delete_layout, name)


@strawberry.type
class Query:
    import_layouts: list[ImportLayout] = field("The saved import layouts, by name. For operators.", _layouts)


@strawberry.type
class Mutation:
    delete_import_layout: ImportLayoutPayload = field(
        "Deletes a saved import layout. For operators whose key has no limits.", _delete
    )
