"""`batchwright company`, `account` and `series`. Their fields are those that the server says it has."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.companies import CompanyCode, find_company
from cli.client.exits import Json, Stop, not_found, usage
from cli.client.places import delete_place, tell_if_new
from cli.client.terminal import AsJson, say, say_json
from cli.client.values import enum_value, literal

Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="FIELD=VALUE", help="Change a field. An empty value clears it."),
]

_FIELDS = """query($name: String!) { __type(name: $name) {
    fields { name type { kind ofType { kind } } } inputFields { name type { kind name } }
} }"""
_REOPEN = f"""mutation($company: String!, $dateFrom: Date) {{
    reopenPeriod(company: $company, dateFrom: $dateFrom) {{ {USER_ERRORS} }}
}}"""


def company(
    code: Annotated[str | None, typer.Argument(help="A company's code. Left out: all.")] = None,
    changes: Changes = None,
    logo: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A PNG or JPEG file.")
    ] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the company, if it is unused.")] = False,
    delete_branch: Annotated[
        str | None, typer.Option(metavar="CODE", help="Delete this unused branch.")
    ] = None,
    with_contents: Annotated[
        bool, typer.Option("--with-contents", help="Delete its stock, accounts and rates with it.")
    ] = False,
    reopen: Annotated[
        str | None, typer.Option(metavar="DAY", help="Open the books again from this day on, or 'all'.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the companies, or create, change or delete one."""
    if logo:
        changes = [*(changes or ()), f"logo={base64.b64encode(logo.read_bytes()).decode()}"]
    with connected(as_json) as api:
        if delete or delete_branch is not None:
            if code is None or changes or reopen or (delete and delete_branch is not None):
                raise usage(
                    "Name a company, and use only one of --delete, --delete-branch, --reopen and --set."
                )
            delete_place(api, code, delete_branch, with_contents=with_contents, as_json=as_json)
            return
        if changes or reopen is not None:
            if code is None:
                raise usage("Name the company to change.")
            with tell_if_new(api, code):
                _change_company(api, code, changes, reopen)
        lists = f"accountsByRate {{ {_shown(api, 'RateAccounts')} }} branches invoiceNeeds"
        every = api.ask(f"{{ companies {{ {_shown(api, 'Company')} {lists} }} }}")["companies"]
        found = [each for each in every if code in (None, each["code"])]
        if code is not None and not found:
            raise not_found(f"The company {code}")
    _tell("companies", found, "code", as_json)


def _change_company(api: Api, code: str, changes: Sequence[str] | None, reopen: str | None) -> None:
    if reopen is not None:
        if changes:
            raise usage("--reopen goes alone. Make the other changes with a second command.")
        api.change(_REOPEN, company=code, dateFrom=None if reopen == "all" else reopen)
    elif changes:
        try:
            _save(api, "saveCompany(input: $input)", "CompanyInput", changes, code=code)
        except Stop as stop:
            if stop.errors[0]["code"] == "PERIOD_CLOSED":
                stop.errors[0]["message"] += " Use --reopen DAY."
            raise


def account(
    company: CompanyCode,
    code: Annotated[str | None, typer.Argument(help="An account's code. Left out: all.")] = None,
    changes: Changes = None,
    as_json: AsJson = False,
) -> None:
    """Show a company's accounts, or create or change one."""
    with connected(as_json) as api:
        if changes:
            if code is None:
                raise usage("Name the account to change.")
            with tell_if_new(api, company):
                _save(
                    api,
                    "saveAccounts(accounts: [$input])",
                    "AccountInput",
                    changes,
                    company=company,
                    code=code,
                )
        find_company(api, company)
        query = f"""query($company: String!, $code: String, $after: String) {{
            accounts(company: $company, code: $code, first: 1000, after: $after) {{
                nodes {{ {_shown(api, "Account")} }} pageInfo {{ hasNextPage endCursor }}
        }} }}"""
        found = list(api.nodes(query, "accounts", company=company, code=code))
        if code is not None and not found:
            raise not_found(f"The account {code}")
    _tell("accounts", found, "code", as_json)


def series(
    company: CompanyCode,
    kind: Annotated[str | None, typer.Argument(help="Such as Invoice. Left out: all.")] = None,
    changes: Changes = None,
    as_json: AsJson = False,
) -> None:
    """Show how a company numbers its documents, or change that."""
    with connected(as_json) as api:
        find_company(api, company)
        if changes:
            if kind is None:
                raise usage("Name the kind whose series to change, such as Invoice.")
            _save(api, "saveSeries(input: $input)", "SeriesInput", changes, company=company, kind=kind)
        shown = f"{_shown(api, 'Series')} otherYears {{ year nextNumber }}"
        every = api.ask(f"{{ series(includeUnused: true) {{ {shown} }} }}")["series"]
        found = [each for each in every if each["company"] == company and kind in (None, each["kind"])]
        if kind is not None and not found:
            raise not_found(f"A series of the kind {kind}")
    _tell("series", found, "kind", as_json)


def _save(api: Api, call: str, input_type: str, changes: Sequence[str], **key: str) -> None:
    fields = api.ask(_FIELDS, name=input_type)["__type"]["inputFields"]
    types = {field["name"]: field["type"] for field in fields if field["name"] not in key}
    values: Json = dict(key)
    for text in changes:
        name, equals, value = text.partition("=")
        if not equals or name not in types:
            raise usage(f"--set takes FIELD=VALUE, not {text!r}. The fields are: {', '.join(types)}.")
        values[name] = _typed(value, types[name]) if value else None
    api.change(f"mutation($input: {input_type}!) {{ {call} {{ {USER_ERRORS} }} }}", input=values)


def _typed(value: str, type_: Json) -> object:
    if type_["kind"] == "ENUM":
        return enum_value(value)
    if type_["kind"] == "LIST":
        try:
            return json.loads(value)
        except ValueError:
            raise usage(f"A list is given as JSON, and {value!r} is not.") from None
    return literal(value) if type_["name"] in ("Int", "Boolean") else value


def _shown(api: Api, type_name: str) -> str:
    """The type's fields that hold one short value."""
    fields = api.ask(_FIELDS, name=type_name)["__type"]["fields"]
    kinds = {field["name"]: (field["type"]["ofType"] or field["type"])["kind"] for field in fields}
    return " ".join(name for name, kind in kinds.items() if kind in ("SCALAR", "ENUM") and name != "logo")


def _tell(what: str, found: Sequence[Json], heading: str, as_json: bool) -> None:
    if as_json:
        say_json({what: found})
        return
    for each in found:
        say(each[heading])
        for name, value in each.items():
            if name != heading and value not in (None, []):
                say(f"  {name}: {_in_words(value)}")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name}={each}" for name, each in value.items() if each is not None)
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return value if isinstance(value, str) else json.dumps(value)
