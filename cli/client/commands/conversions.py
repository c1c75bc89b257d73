"""`batchwright conversion`."""

from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, connected
from cli.client.exits import Json, not_found, usage
from cli.client.terminal import AsJson, say, say_json

_LIST = """{ conversions(includeInactive: true) {
    key displayName type usable sourceKind targetKind checksStock options { key type default choices }
} }"""
_SAVE = f"mutation($input: ConversionInput!) {{ saveConversion(input: $input) {{ {USER_ERRORS} }} }}"


def conversion(
    key: Annotated[str | None, typer.Argument(help="A conversion's key. Left out: all.")] = None,
    check_stock: Annotated[
        bool | None,
        typer.Option("--check-stock/--no-check-stock", help="Whether it needs and lowers stock. For admins."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the conversions, or switch one's stock check."""
    with connected(as_json) as api:
        found = [each for each in api.ask(_LIST)["conversions"] if key in (None, each["key"])]
        if key is not None and not found:
            raise not_found(f"The conversion {key}")
        if check_stock is not None:
            if key is None:
                raise usage("Name the conversion to change, such as sales.order-to-invoice.")
            api.change(_SAVE, input={"key": key, "checksStock": check_stock})
            found[0]["checksStock"] = check_stock
    if as_json:
        say_json({"conversions": found})
    else:
        for each in found:
            _tell(each)


def _tell(definition: Json) -> None:
    facts = [
        " to ".join(filter(None, (definition["sourceKind"], definition["targetKind"]))),
        "checks stock" if definition["checksStock"] else "does not check stock",
        *([] if definition["usable"] else ["not usable"]),
    ]
    say(f"{definition['key']}: {definition['displayName']} ({', '.join(facts)})")
    for option in definition["options"]:
        say(f"  --option {option['key']}={'|'.join(option['choices']) or option['type']}")
