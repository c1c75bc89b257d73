"""`batchwright activity`."""

import datetime as dt
from itertools import islice
from typing import Annotated

import typer

from cli.client.api import connected
from cli.client.batches import find_batch
from cli.client.documents import Company, Kind, find_documents
from cli.client.exits import Json, usage
from cli.client.terminal import AsJson, say, say_json, warn

_PAGE_SIZE = 1_000
_LIST = """query($filter: ActivityFilter!, $first: Int!, $after: String) {
    activity(filter: $filter, first: $first, after: $after) {
        nodes { id at user { id name } action summary reason company branch }
        pageInfo { hasNextPage endCursor }
} }"""


def activity(
    number: Annotated[str | None, typer.Argument(metavar="[NUMBER]", help="Only this document's.")] = None,
    batch: Annotated[str | None, typer.Option(metavar="BATCH", help="Only this batch's.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this user did.")] = None,
    company: Company = None,
    kind: Kind = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="The most to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List who did what, when and why, newest first."""
    with connected(as_json) as api:
        wanted = {"userName": user}
        if number is not None:
            wanted["documentId"] = find_documents(api, [number], company, kind)[0]["id"]
        elif company or kind:
            raise usage("--company and --kind say which document a number means. Give the number too.")
        if batch is not None:
            wanted["batchId"] = find_batch(api, batch)["id"]
        entries = api.nodes(_LIST, "activity", filter=wanted, first=min(limit + 1, _PAGE_SIZE))
        found, has_more = list(islice(entries, limit)), next(entries, None) is not None
    if as_json:
        say_json({"activity": found, "hasMore": has_more})
        return
    for entry in found:
        _tell(entry)
    if has_more or not found:
        warn("There are older entries. Raise --limit to list them." if found else "There are no entries.")


def _tell(entry: Json) -> None:
    at = dt.datetime.fromisoformat(entry["at"]).astimezone()
    who = entry["user"]["name"] if entry["user"] else "(server)"
    place = " ".join(filter(None, (entry["company"], entry["branch"])))
    say(f"{at:%Y-%m-%d %H:%M:%S %Z}  {who}  {place and f'[{place}] '}{entry['summary']}")
    if entry["reason"]:
        say(f"  Reason: {entry['reason']}")
