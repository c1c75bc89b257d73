"""A client of the public API, with a short way to say each common step."""

import json
import uuid
from contextlib import asynccontextmanager
from decimal import Decimal

import websockets

from tests.support.builders import BRANCH, COMPANY, INVOICING, selection_input
from tests.support.repository import SCHEMA

ERRORS = "errors { code message path documentId lineId }"
BATCH = """id number label status version isFinished canRetry canCancel looksStuck errorMessage company
    branch processingMode documentDate totalLines pendingLines succeededLines failedLines skippedLines
    cancelledLines shortLines requestedQuantity processedQuantity attemptCount nextAttemptAt leaseOwner
    problems { reason lines example }"""
DOCUMENT = """id kind number status company branch account date currency attributes
    netAmount taxAmount totalAmount
    lines(first: 150) { nodes { id number item quantity unitPrice netAmount sourceLine { id } } }"""
RECEIPT = f"""batches {{ {BATCH} }} replayed stagingInBackground recordsSubmitted linesQueued linesExcluded
    failedValidation totalQuantity changedLines {{ lineId askedQuantity takenQuantity }}
    rejectedRecords {{ code message path documentId lineId }}"""

_DECIMAL_FIELDS = {
    "quantity",
    "pending",
    "held",
    "available",
    "convertedHere",
    "convertedElsewhere",
    "onHand",
    "amount",
}


class Data(dict):
    """A JSON object whose fields are also attributes, with the API's decimals as Decimal."""

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(name)
        value = self[name]
        is_decimal = name in _DECIMAL_FIELDS or name.endswith(("Quantity", "Amount", "Price", "Percent"))
        return Decimal(value) if is_decimal and isinstance(value, str) else value


def parse(text):
    return json.loads(text, object_hook=Data)


class Client:
    def __init__(self, site, key):
        self.site, self.key = site, key
        self.headers = {"Authorization": f"Bearer {key}"}

    async def raw(self, query, /, **variables):
        """The whole response, errors and all."""
        body = {"query": query, "variables": variables}
        return parse((await self.site.http.post("/graphql", json=body, headers=self.headers)).text)

    async def ask(self, query, /, **variables):
        """The value of the operation's one top-level field."""
        response = await self.raw(query, **variables)
        assert "errors" not in response, response.errors
        (value,) = response.data.values()
        return value

    async def call(self, field, selection="", /, **arguments):
        """Run one query or mutation field. A mutation's `errors` are always selected."""
        return await self.ask(operation(field, selection, arguments), **arguments)

    async def error_of(self, field, selection="", /, **arguments):
        """The GraphQL error with which a field fails, as (code, message)."""
        error = (await self.raw(operation(field, selection, arguments), **arguments)).errors[0]
        return error.extensions.code, error.message

    async def do(self, field, selection="", /, **arguments):
        """A mutation that must succeed."""
        payload = await self.call(field, selection, **arguments)
        assert payload.errors == []
        return payload

    @asynccontextmanager
    async def subscribe(self, field, selection, /, **arguments):
        """Over graphql-transport-ws."""
        url = self.site.url.replace("http", "ws") + "/graphql"
        async with websockets.connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
            await socket.send(
                json.dumps({"type": "connection_init", "payload": {"authorization": f"Bearer {self.key}"}})
            )
            assert parse(await socket.recv()).type == "connection_ack"
            payload = {"query": operation(field, selection, arguments), "variables": arguments}
            await socket.send(json.dumps({"id": "1", "type": "subscribe", "payload": payload}))
            yield Stream(socket)

    async def save(self, *documents):
        return (await self.do("saveDocuments", f"documents {{ {DOCUMENT} }}", documents=documents)).documents

    async def stock(self, company=COMPANY, branch=BRANCH, **on_hand):
        levels = [
            {"company": company, "branch": branch, "item": i, "onHand": str(n)} for i, n in on_hand.items()
        ]
        await self.do("setStock", levels=levels)

    async def stocked(self, *documents):
        """Save the documents, with ample stock for them."""
        places = {(d["company"], d["branch"], line["item"]) for d in documents for line in d["lines"]}
        levels = [{"company": c, "branch": b, "item": item, "onHand": "1000000"} for c, b, item in places]
        await self.do("setStock", levels=levels)
        return await self.save(*documents)

    async def define(self, key=INVOICING, **changes):
        await self.do("saveConversion", input={"key": key, **changes})

    async def try_submit(self, records=(), *, conversion=INVOICING, key=None, **fields):
        """`fields` are those of SelectionInput and SubmitConversionInput."""
        own = {
            name: fields.pop(name)
            for name in ("label", "priority", "runAt", "part", "totalParts")
            if name in fields
        }
        selection = selection_input(records, conversion, **fields)
        submission = {"selection": selection, "submissionKey": key or uuid.uuid4().hex, **own}
        return await self.call("submitConversion", f"receipt {{ {RECEIPT} }}", input=submission)

    async def submit(self, records=(), **fields):
        """The one batch that an accepted submission makes."""
        payload = await self.try_submit(records, **fields)
        assert payload.errors == []
        (batch,) = payload.receipt.batches
        return batch

    async def convert(self, records=(), **fields):
        """Submit, let a worker do all that is due, and return the batch."""
        batch = await self.submit(records, **fields)
        await self.site.work()
        return await self.batch(batch)

    async def batch(self, batch):
        return await self.call("batch", BATCH, id=batch.id)

    async def control(self, mutation, batch):
        return await self.call(mutation, f"batch {{ {BATCH} }}", batchId=batch.id)

    async def lines(self, batch):
        selection = """lines(first: 1000) { nodes { id sequence status sourceDocumentNumber sourceLineNumber
            reason requestedQuantity processedQuantity validationMessage errorMessage attemptCount
            resultDocument { id number } } }"""
        return (await self.call("batch", selection, id=batch.id)).lines.nodes

    async def documents(self, kind="Invoice"):
        return (await self.call("documents", f"nodes {{ {DOCUMENT} }}", kind=kind, first=500)).nodes

    async def quantities(self, document, conversion=INVOICING):
        """Of each of its lines."""
        selection = f"""lines {{ nodes {{ quantities(conversion: "{conversion}") {{
            pending held available convertedHere convertedElsewhere }} }} }}"""
        return [
            line.quantities for line in (await self.call("document", selection, id=document.id)).lines.nodes
        ]

    async def on_hand(self, item, company=COMPANY, branch=BRANCH):
        (level,) = await self.call("stockLevels", "onHand", company=company, branch=branch, items=[item])
        return level.onHand


class Stream:
    """A subscription's values. If it ends with an error, `error` holds that."""

    def __init__(self, socket):
        self.socket = socket
        self.error = None

    def __aiter__(self):
        return self

    async def __anext__(self):
        message = parse(await self.socket.recv())
        if message.type == "next":
            assert "errors" not in message.payload, message.payload.errors
            return next(iter(message.payload.data.values()))
        if message.type == "error":
            self.error = message.payload[0]
        raise StopAsyncIteration

    async def until(self, is_wanted):
        async for value in self:
            if is_wanted(value):
                return value
        raise AssertionError(f"the stream ended first: {self.error}")


def operation(field, selection, arguments):
    """An operation of one field, with a variable for each argument."""
    for kind in ("query", "mutation", "subscription"):
        if definition := getattr(SCHEMA, f"{kind}_type").fields.get(field):
            variables = ", ".join(f"${name}: {definition.args[name].type}" for name in arguments)
            given = ", ".join(f"{name}: ${name}" for name in arguments)
            selection += f" {ERRORS}" if kind == "mutation" else ""
            head = f"{kind}({variables}) {{ {field}({given})" if arguments else f"{kind} {{ {field}"
            return f"{head} {{ {selection} }} }}" if selection else f"{head} }}"
    raise LookupError(field)
