"""Confirmed lines, from the API and from a file, against the same lines picked."""

import csv
import io
from typing import Any

from bench import figures, orders
from bench.installation import Installation, Options, installation

_WAYS = _PICKED, _FROM_THE_API, _FROM_A_FILE = "picked", "from the API", "from a file"


async def against_picks(options: Options) -> None:
    async with installation(options) as site:
        rounds = [
            {way: await _rate(site, options.confirmed_lines, way) for way in _WAYS}
            for _ in range(options.rounds)
        ]
    rates = figures.medians(rounds)
    picked = rates.pop(_PICKED)
    for way, rate in rates.items():
        path = f"Confirmed lines {way}, against picked ones"
        figures.at_least(path, rate / picked, 0.7, figures.rates(rate, picked))


async def _rate(site: Installation, lines: int, way: str) -> float:
    client, sizes = site.client, orders.even(lines)
    documents = list(orders.documents(sizes, site.chance))
    ids = await client.save(documents)
    shipments = [_shipment(document) for document in documents]
    if way == _PICKED:
        submitting = client.submit(documentIds=ids)
    elif way == _FROM_THE_API:
        submitting = client.submit(confirmations=shipments)
    else:
        submitting = client.submit_file(_csv_file(shipments))
    seconds, state = await client.to_the_end(submitting)
    assert state["succeededLines"] == sum(sizes), state
    return sum(sizes) / seconds


def _shipment(order: dict[str, Any]) -> dict[str, Any]:
    """All of it, named by item as a warehouse would."""
    lines = [{"item": line["item"], "quantity": line["quantity"]} for line in order["lines"]]
    return {"number": order["number"], "reference": f"SHIP-{order['number']}", "lines": lines}


def _csv_file(shipments: list[dict[str, Any]]) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, ["number", "reference", "item", "quantity"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(each | line for each in shipments for line in each["lines"])
    return file.getvalue().encode()
