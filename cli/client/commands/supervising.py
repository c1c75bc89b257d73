"""`batchwright batches`, `retry` and `cancel`."""

from itertools import islice
from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.batches import BATCH, BatchName, find_batch, tell_all
from cli.client.exits import Exit, Json, worst_outcome
from cli.client.following import PATIENCE_SECONDS, Patience, Wait, follow
from cli.client.terminal import AsJson
from cli.client.values import enum_value

_LIST = f"""query($filter: BatchFilter!, $after: String) {{ batches(filter: $filter, after: $after) {{
    nodes {{ {BATCH} conversionKey createdAt mailCounts {{ sent waiting failed }} }}
    pageInfo {{ hasNextPage endCursor }}
}} }}"""


def batches(
    statuses: Annotated[list[str] | None, typer.Option("--status", help="Only with these statuses.")] = None,
    company: Annotated[str | None, typer.Option(help="Only this company's.")] = None,
    branch: Annotated[str | None, typer.Option(help="Only this branch's.")] = None,
    conversion: Annotated[str | None, typer.Option(help="Only this conversion's.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List batches, newest first."""
    status = statuses and list(map(enum_value, statuses))
    wanted = {"status": status, "company": company, "branch": branch, "conversion": conversion}
    with connected(as_json) as api:
        found = list(islice(api.nodes(_LIST, "batches", filter=wanted), limit))
    tell_all(found, as_json)


def retry(
    name: BatchName, wait: Wait = True, patience: Patience = PATIENCE_SECONDS, as_json: AsJson = False
) -> None:
    """Convert a batch's failed lines again."""
    with connected(as_json) as api:
        batch = _control(api, "retryFailedLines", name)
        if wait:
            follow(api, [batch], patience)
    tell_all([batch], as_json)
    raise typer.Exit(worst_outcome([batch]) if wait else Exit.OK)


def cancel(
    name: BatchName, wait: Wait = True, patience: Patience = PATIENCE_SECONDS, as_json: AsJson = False
) -> None:
    """Stop a batch and release its pending lines. What it has made stays."""
    with connected(as_json) as api:
        batch = _control(api, "cancelBatch", name)
        if wait:
            follow(api, [batch], patience)
    tell_all([batch], as_json)


def _control(api: Api, mutation: str, name: str) -> Json:
    query = f"mutation($id: ID!) {{ {mutation}(batchId: $id) {{ batch {{ {BATCH} }} {USER_ERRORS} }} }}"
    return dict(api.change(query, id=find_batch(api, name)["id"])["batch"])
