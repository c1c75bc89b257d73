"""Calls the release, and keeps what a client would have kept."""

from tests.support.builders import INVOICING, line, order
from tests.support.client import Client, operation

RECEIPT = """receipt { batches { id number } replayed stagingInBackground recordsSubmitted linesQueued
    linesExcluded failedValidation totalQuantity changedLines { lineId askedQuantity takenQuantity }
    rejectedRecords { code message path documentId lineId } }"""


def dated(number, *lines, **fields):
    """An order from before any day on which the test may run, by default of 20.00 and 20% tax."""
    return order(number, *(lines or [line(taxPercent="20")]), **{"date": "2024-03-04", **fields})


class Recorder:
    def __init__(self, site):
        self.site = site
        self.keys, self.facts, self.submissions = {}, {}, {}

    def client(self, name):
        return Client(self.site, self.keys[name])

    async def tenant(self, name, time_zone):
        self.keys[name] = (await self.site.tenant(name, time_zone)).key
        return self.client(name)

    async def user(self, name, role, **limits):
        user = await self.site.user(self.client("main"), role, name, **limits)
        self.keys[name] = user.key
        return user

    async def submit(self, key, selection, user="main", **fields):
        """Returns the first batch. The key is also its label, by which the test finds it."""
        given = {"submissionKey": key, "label": key, "selection": {"conversion": INVOICING, **selection}}
        variables = {"input": given | fields}
        query = operation("submitConversion", RECEIPT, variables)
        payload = await self.client(user).ask(query, **variables)
        assert payload.errors == []
        self.submissions[f"{key}, part {fields.get('part', 1)}"] = user, query, variables
        return payload.receipt.batches[0]

    async def convert(self, key, selection, user="main", date="2024-03-05", **fields):
        options = {"documentDate": date, **selection.get("options", {})}
        batch = await self.submit(key, selection | {"options": options}, user, **fields)
        await self.site.work()
        return batch

    async def made_by(self, batch):
        found = await self.client("main").call("batch", "resultDocuments { nodes { id } }", id=batch.id)
        return [document.id for document in found.resultDocuments.nodes]

    async def answers(self, readings):
        """To each reading, which is a user, a name and a field, and to each submission's repeat."""

        async def exchange(user, query, variables):
            answer = await self.client(user).ask(query, **variables)
            return {"user": user, "query": " ".join(query.split()), "variables": variables, "answer": answer}

        return {
            "readings": {
                f"{u}: {name}": await exchange(u, f"{{ {f} }}", {}) for u, name, f in sorted(readings)
            },
            "replays": {name: await exchange(*call) for name, call in self.submissions.items()},
        }
