"""Finding batches and telling how they stand."""

from collections.abc import Sequence
from typing import Annotated

import typer

from cli.client.api import Api
from cli.client.exits import Json, not_found
from cli.client.terminal import counted, say, say_json, warn

BatchName = Annotated[str, typer.Argument(metavar="BATCH", help="The batch's number or id.")]

BATCH = """id number label status isFinished errorMessage company branch runAt nextAttemptAt totalLines
    pendingLines succeededLines failedLines skippedLines cancelledLines shortLines isVoided
    problems { reason lines example }"""

_OUTCOMES = ("succeeded", "failed", "skipped", "cancelled", "pending")


def find_batch(api: Api, number_or_id: str) -> Json:
    found = api.ask(
        f"""query($number: String!, $id: ID!) {{
            batches(filter: {{number: $number}}, first: 1) {{ nodes {{ {BATCH} }} }}
            batch(id: $id) {{ {BATCH} }}
        }}""",
        number=number_or_id,
        id=number_or_id,
    )
    batch: Json | None = next(iter(found["batches"]["nodes"]), found["batch"])
    if batch is None:
        raise not_found(f"Batch {number_or_id}")
    return batch


def refresh(api: Api, batches: Sequence[Json]) -> None:
    """Updates each in place."""
    found = api.by_ids("Batch", [batch["id"] for batch in batches], BATCH)
    for batch, state in zip(batches, found, strict=True):
        batch.update(_still_there(batch, state))


def batch_fields(api: Api, batch: Json, selection: str) -> Json:
    return _still_there(batch, *api.by_ids("Batch", [batch["id"]], selection))


def _still_there(batch: Json, state: Json | None) -> Json:
    if state is None:
        raise not_found(f"Batch {batch['number']}")
    return state


def warn_if_unfinished(batch: Json) -> None:
    if not batch["isFinished"]:
        warn(f"{batch['number']} has not finished, so this is only what it has done so far.")


def heading(batch: Json) -> str:
    place = " ".join(filter(None, (batch["company"], batch["branch"])))
    waits_until = batch["runAt"] if batch["status"] == "SCHEDULED" else batch["nextAttemptAt"]
    status = batch["status"] + " and voided" * batch["isVoided"]
    parts = (batch["number"], place and f"({place})", status, waits_until and f"until {waits_until}")
    return " ".join(filter(None, parts))


def tell(batch: Json) -> None:
    counts = [f"{count:,} {outcome}" for outcome in _OUTCOMES if (count := batch[f"{outcome}Lines"])]
    lines = f": {counted(batch['totalLines'], 'line')}, {', '.join(counts)}" if counts else ""
    say(heading(batch) + lines)
    if batch["errorMessage"]:
        say(f"  {batch['errorMessage']}")
    for problem in batch["problems"]:
        say(f"  {problem['reason']}, {counted(problem['lines'], 'line')}: {problem['example']}")
    if any(batch.get("mailCounts", {}).values()):
        say(f"  {mail_summary(batch['mailCounts'])}")


def tell_all(batches: Sequence[Json], as_json: bool) -> None:
    if as_json:
        say_json({"batches": batches})
    else:
        for batch in batches:
            tell(batch)


def mail_summary(counts: Json) -> str:
    return f"Mail: {counts['sent']:,} sent, {counts['waiting']:,} waiting, {counts['failed']:,} failed"
