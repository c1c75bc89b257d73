"""Finding the company that a command names."""

from typing import Annotated

import typer

from cli.client.api import Api
from cli.client.exits import Json, not_found

CompanyCode = Annotated[str, typer.Argument(help="The company's code.")]


def find_company(api: Api, code: str) -> Json:
    """The API gives empty lists for an unknown one, so a mistyped code would look like an idle company."""
    companies: list[Json] = api.ask("{ companies { code closedThrough } }")["companies"]
    for company in companies:
        if company["code"] == code:
            return company
    raise not_found(f"The company {code}")
