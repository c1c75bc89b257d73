"""Sending a probe, and looking at what is stored."""

import json

from lxml import etree

from db.tables import metadata
from tests.access.probes import FIELDS, selection_of
from tests.support.builders import SCHEDULED_INVOICING
from tests.support.client import operation, parse
from tests.support.repository import SCHEMA


async def send(client, probe):
    """The whole answer in the form of a GraphQL response. Of a subscription, its first message."""
    if probe.is_route:
        response = await client.site.http.request(**probe.arguments, headers=client.headers)
        if response.is_error:
            return parse(response.text) | {"status": response.status_code}
        if response.content.startswith(b"<?xml"):  # without its tags, one of which has "Classified" in it
            return {"data": {probe.name: " ".join(etree.fromstring(response.content).itertext())}}
        is_binary = response.content.startswith((b"%PDF", b"PK"))
        return {"data": {probe.name: "a PDF or ZIP" if is_binary else response.text}}
    selection = selection_of(FIELDS[probe.name], SCHEDULED_INVOICING)
    if probe.name in SCHEMA.subscription_type.fields:
        async with client.subscribe(probe.name, selection, **probe.arguments) as stream:
            first = await anext(stream, None)
        return {"data": {probe.name: first}} if first else {"errors": [stream.error]}
    return await client.raw(operation(probe.name, selection, probe.arguments), **probe.arguments)


def refusals(answer):
    """The codes of an answer's GraphQL errors, or else of its payload's."""
    if "errors" in answer:
        return [error.extensions.code for error in answer["errors"]]
    ((name, value),) = answer["data"].items()
    is_payload = name in SCHEMA.mutation_type.fields
    return [error.code for error in value.errors] if is_payload else []


def text_of(answer):
    return json.dumps(answer).lower()


async def stored_rows(session):
    every = " union all ".join(f"select '{name} ' || t::text from {name} t" for name in metadata.tables)
    return {row[0] for row in await session.fetch(every, [])}
