"""`batchwright void`."""

from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.batches import batch_fields, find_batch
from cli.client.documents import Company, Kind, Numbers, OfBatch, check_one_way, find_documents
from cli.client.exits import Exit, Json, Stop
from cli.client.following import PATIENCE_SECONDS, Patience, polls
from cli.client.terminal import AsJson, say_result, warn

_VOID = f"""mutation($ids: [ID!]!, $hold: Boolean!, $reason: String) {{
    voidDocuments(documentIds: $ids, holdSources: $hold, reason: $reason) {{
        documents {{ id kind number company status }} ignored {{ code message documentId }} {USER_ERRORS}
}} }}"""
_VOID_BATCH = f"""mutation($id: ID!, $hold: Boolean!, $reason: String) {{
    voidBatchDocuments(batchId: $id, holdSources: $hold, reason: $reason) {{ {USER_ERRORS} }}
}}"""
_STATE = "id number isVoiding voidMessage"
_RUNS = "query($id: ID!) { jobRuns(batchId: $id, kind: VOIDING, first: 1) { nodes { status } } }"


def void(
    numbers: Numbers = None,
    batch: OfBatch = None,
    company: Company = None,
    kind: Kind = None,
    reason: Annotated[str | None, typer.Option(help="Why, for the activity log.")] = None,
    hold_sources: Annotated[
        bool,
        typer.Option(
            "--hold-sources", help="Put their orders on hold, so that no schedule bills them again."
        ),
    ] = False,
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """Void documents that batches made. Their quantity and stock go back."""
    with connected(as_json) as api:
        check_one_way(numbers, batch)
        if batch is not None:
            state = _void_batch(api, find_batch(api, batch), hold_sources, reason, patience)
            result, lines = {"batch": state}, [f"{state['number']}: {state['voidMessage']}"]
        else:
            ids = [each["id"] for each in find_documents(api, numbers or (), company, kind)]
            answer = api.change(_VOID, ids=ids, hold=hold_sources, reason=reason)
            result = {name: answer[name] for name in ("documents", "ignored")}
            lines = [f"{each['number']} is void." for each in answer["documents"]]
            for each in answer["ignored"]:
                warn(each["message"])
    say_result(result, lines, as_json)


def _void_batch(api: Api, batch: Json, hold_sources: bool, reason: str | None, patience: int) -> Json:
    api.change(_VOID_BATCH, id=batch["id"], hold=hold_sources, reason=reason)
    state = next(
        each for each in polls(lambda: batch_fields(api, batch, _STATE), patience) if not each["isVoiding"]
    )
    if api.ask(_RUNS, id=batch["id"])["jobRuns"]["nodes"][0]["status"] == "FAILED":
        raise Stop(Exit.REFUSED, {"code": "DOCUMENT_LOCKED", "message": state["voidMessage"]})
    return state
