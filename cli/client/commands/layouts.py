"""`batchwright layout`."""

from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, connected
from cli.client.terminal import AsJson, say_result

_DELETE = f"mutation($name: String!) {{ deleteImportLayout(name: $name) {{ {USER_ERRORS} }} }}"


def layout(
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this layout first.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the import layouts that `import --save-layout` has kept."""
    with connected(as_json) as api:
        if delete is not None:
            api.change(_DELETE, name=delete)
        found = api.ask("{ importLayouts { name headers } }")["importLayouts"]
    say_result(
        {"layouts": found}, (f"{each['name']}: {', '.join(each['headers'])}" for each in found), as_json
    )
