"""Finding batches and telling how they stand."""

from collections.abc import Sequence

from cli.client.api import Api
from cli.client.exits import Json, not_found
from cli.client.terminal import counted, say

BATCH = """id number label status isFinished errorMessage company branch runAt nextAttemptAt totalLines
    pendingLines succeededLines failedLines skippedLines cancelledLines shortLines
    problems { reason lines example }"""

_BATCHES_IN_QUERY = 50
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
    for start in range(0, len(batches), _BATCHES_IN_QUERY):
        named = {f"b{n}": batch for n, batch in enumerate(batches[start : start + _BATCHES_IN_QUERY])}
        variables = " ".join(f"${name}: ID!" for name in named)
        fields = " ".join(f"{name}: batch(id: ${name}) {{ ...state }}" for name in named)
        found = api.ask(
            f"query({variables}) {{ {fields} }} fragment state on Batch {{ {BATCH} }}",
            **{name: batch["id"] for name, batch in named.items()},
        )
        for name, batch in named.items():
            if found[name] is None:
                raise not_found(f"Batch {batch['number']}")
            batch.update(found[name])


def heading(batch: Json) -> str:
    place = " ".join(filter(None, (batch["company"], batch["branch"])))
    waits_until = batch["runAt"] if batch["status"] == "SCHEDULED" else batch["nextAttemptAt"]
    parts = (batch["number"], place and f"({place})", batch["status"], waits_until and f"until {waits_until}")
    return " ".join(filter(None, parts))


def tell(batch: Json) -> None:
    counts = [f"{count:,} {outcome}" for outcome in _OUTCOMES if (count := batch[f"{outcome}Lines"])]
    lines = f": {counted(batch['totalLines'], 'line')}, {', '.join(counts)}" if counts else ""
    say(heading(batch) + lines)
    if batch["errorMessage"]:
        say(f"  {batch['errorMessage']}")
    for problem in batch["problems"]:
        say(f"  {problem['reason']}, {counted(problem['lines'], 'line')}: {problem['example']}")
