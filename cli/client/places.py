"""Companies and branches that a command creates or deletes."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.client.api import USER_ERRORS, Api
from cli.client.exits import Json, Stop
from cli.client.terminal import say_result, warn

_DELETE_COMPANY = f"""mutation($company: String!, $withContents: Boolean!) {{
    deleteCompany(company: $company, withContents: $withContents) {{ {USER_ERRORS} }} }}"""
_DELETE_BRANCH = f"""mutation($company: String!, $branch: String!, $withContents: Boolean!) {{
    deleteBranch(company: $company, branch: $branch, withContents: $withContents) {{ {USER_ERRORS} }} }}"""


def place_name(place: Json) -> str:
    company, branch = place["company"], place["branch"]
    return f"the company {company}" if branch is None else f"the branch {branch} of {company}"


@contextmanager
def tell_if_new(api: Api, company: str) -> Iterator[None]:
    """Around a save that creates the company if there is none."""
    known = [each["code"] for each in api.ask("{ companies { code } }")["companies"]]
    yield
    if company not in known:
        warn(f"Created the company {company}.")


def delete_place(api: Api, company: str, branch: str | None, *, with_contents: bool, as_json: bool) -> None:
    place = {"company": company, "branch": branch}
    try:
        api.change(_DELETE_COMPANY if branch is None else _DELETE_BRANCH, **place, withContents=with_contents)
    except Stop as stop:
        if (error := stop.errors[0]).get("path") == ["withContents"]:
            error["message"] += " Use --with-contents for that."
        raise
    say_result({"deleted": place}, [f"Deleted {place_name(place)}."], as_json)
