"""Fetching a batch's exports."""

import csv
import io

from tests.support.client import parse


async def download(client, batch, file):
    return await client.site.http.get(f"/batches/{batch['id']}/{file}", headers=client.headers)


async def table(client, batch, file):
    return list(csv.DictReader(io.StringIO((await download(client, batch, file)).text, newline="")))


async def records(client, batch, file):
    return [parse(text) for text in (await download(client, batch, file)).content.splitlines()]
