"""`batchwright send`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from cli.client.api import USER_ERRORS, Api, connected
from cli.client.batches import batch_fields, find_batch, mail_summary
from cli.client.documents import Company, Kind, Numbers, OfBatch, check_one_way, find_documents
from cli.client.exits import Exit, Json, usage
from cli.client.following import PATIENCE_SECONDS, Patience, polls
from cli.client.terminal import AsJson, say_result, warn

_SEND = f"""mutation($ids: [ID!]!, $resend: Boolean!, $to: [String!]) {{
    sendDocuments(documentIds: $ids, resend: $resend, recipients: $to) {{ {USER_ERRORS} }}
}}"""
_SEND_BATCH = f"""mutation($id: ID!, $resend: Boolean!) {{
    sendBatchDocuments(batchId: $id, resend: $resend) {{ {USER_ERRORS} }}
}}"""
_MAIL = "status recipient error document { id number }"
_OF_BATCH = f"""mailCounts {{ sent waiting failed }}
    failed: mails(status: FAILED, first: 100) {{ nodes {{ {_MAIL} }} }}
    delivered: mails(status: DELIVERED, first: 100) {{ nodes {{ {_MAIL} }} }}
    waiting: mails(status: PENDING, first: 1) {{ nodes {{ {_MAIL} }} }}"""
_COUNTED = {"sent": "DELIVERED", "waiting": "PENDING", "failed": "FAILED"}


def send(
    numbers: Numbers = None,
    batch: OfBatch = None,
    company: Company = None,
    kind: Kind = None,
    to: Annotated[
        list[str] | None,
        typer.Option("--to", metavar="ADDRESS", help="In place of the buyer's address. Repeatable."),
    ] = None,
    resend: Annotated[bool, typer.Option("--resend", help="Also send those that were sent before.")] = False,
    wait: Annotated[bool, typer.Option(help="Wait until each is sent or has failed.")] = True,
    patience: Patience = PATIENCE_SECONDS,
    as_json: AsJson = False,
) -> None:
    """E-mail invoices, credit notes and delivery notes. Run again, it retries only those that failed."""
    with connected(as_json) as api:
        check_one_way(numbers, batch)
        if batch is not None and to:
            raise usage("--to goes with numbers, since a batch's documents may be for many buyers.")
        if batch is not None:
            found = find_batch(api, batch)
            api.change(_SEND_BATCH, id=found["id"], resend=resend)
            state = _follow(lambda: _state_of_batch(api, found), wait, patience)
        else:
            ids = [each["id"] for each in find_documents(api, numbers or (), company, kind)]
            api.change(_SEND, ids=ids, resend=resend, to=to or None)
            state = _follow(lambda: _state_of_documents(api, ids), wait, patience)
    problems = [f"  {mail['document']['number']}: {mail['error']}" for mail in state["problems"]]
    sent = [f"  {mail['document']['number']}: sent to {mail['recipient']}" for mail in state["delivered"]]
    if unlisted := state["sent"] - len(sent):
        sent.append(f"  and {unlisted:,} more were sent")
    say_result(state, [mail_summary(state), *problems, *sent], as_json)
    raise typer.Exit(Exit.COMPLETED_WITH_ERRORS if state["failed"] else Exit.OK)


def _follow(read: Callable[[], Json], wait: bool, patience: int) -> Json:
    """Says once why mail is held up, since a server that is down is tried for days."""
    has_warned = False
    for state in polls(read, patience):
        if not (wait and state["waiting"]):
            break
        held_up = [mail["error"] for mail in state["problems"] if mail["status"] == "PENDING"]
        if held_up and not has_warned:
            warn(f"{held_up[0]} It will be tried again. Ctrl-C only stops watching.")
            has_warned = True
    return state


def _state_of_batch(api: Api, batch: Json) -> Json:
    found = batch_fields(api, batch, _OF_BATCH)
    mails = [*found["failed"]["nodes"], *found["waiting"]["nodes"]]
    problems = [mail for mail in mails if mail["error"]]
    return {**found["mailCounts"], "delivered": found["delivered"]["nodes"], "problems": problems}


def _state_of_documents(api: Api, ids: Sequence[str]) -> Json:
    documents = api.by_ids("Document", ids, f"mail {{ {_MAIL} }}")
    mails = [each["mail"] for each in documents if each and each["mail"]]  # a void withdraws a mail
    statuses = Counter(mail["status"] for mail in mails)
    counts = {name: statuses[status] for name, status in _COUNTED.items()}
    delivered = [mail for mail in mails if mail["status"] == "DELIVERED"]
    return {**counts, "delivered": delivered, "problems": [mail for mail in mails if mail["error"]]}
